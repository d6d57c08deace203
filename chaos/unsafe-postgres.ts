import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { startPostgres, type Postgres } from "../scripts/lib/postgres.js";

const LOST_MS = 3000;

/** It answers before it writes its log, and its log's writer hangs before each crash. So it loses what it acknowledged. */
export async function startUnsafePostgres(programs: string): Promise<Postgres> {
  const { url, crashAndRestart } = await startPostgres(programs, { settings: ["synchronous_commit=off"] });
  return {
    url,
    async crashAndRestart() {
      const client = new pg.Client(url);
      await client.connect();
      const { rows } = await client
        .query<{ pid: number }>("SELECT pid FROM pg_stat_activity WHERE backend_type = 'walwriter'")
        .finally(() => client.end());
      for (const { pid } of rows) process.kill(pid, "SIGSTOP");
      await sleep(LOST_MS);
      await crashAndRestart();
    },
  };
}
