import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import pg from "pg";
import { WORKLOAD } from "./workload";

/** Transactions a second of `pgbench` on Signalbox's own tables, indexes and triggers, with no server beside it. */
export async function measureFloor(databaseUrl: string, clients: number): Promise<number> {
  const database = new pg.Client(databaseUrl);
  await database.connect();
  await database.query(
    `INSERT INTO run (id, agent_id, status, risk_level, labels, search, head, brief, tools, audit_seq, audit_hash,
       created_at, last_seen_at)
     SELECT 'floor_' || client, '', 'running', 'low', '{}', '', '', repeat('b', 400), repeat('t', 100), 0, '', now(), now()
     FROM generate_series(0, $1::int - 1) AS client`,
    [clients],
  );
  await database.end();
  const script = join(import.meta.dirname, "floor.sql");
  const flags = ["--no-vacuum", "--protocol=prepared", "--define=n=0", `--time=${WORKLOAD.measure_s}`];
  const { stdout } = await promisify(execFile)("pgbench", [
    ...flags,
    `--client=${clients}`,
    `--file=${script}`,
    databaseUrl,
  ]);
  return Number(/tps = ([\d.]+)/.exec(stdout)?.[1]);
}
