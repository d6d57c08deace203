import { SYSTEM } from "../../lib/core/actor";
import { parseJson, stringifyJson } from "../../lib/core/json";
import type { RunEvent } from "../../lib/core/run/events";
import { blankRun, evolve } from "../../lib/core/run/evolve";
import { COLLECTIONS, type Run } from "../../lib/core/run/state";
import { readStream } from "../../lib/server/audit/read-events";
import type { Database } from "../../lib/server/database/database";
import { readRun } from "../../lib/server/runs/store/load";
import { TABLES } from "../../lib/server/runs/store/tables";

/** A run as its audit events give it, and the same in two forms to compare: from the events, and from the tables. */
export async function replayRun(
  database: Database,
  runId: string,
): Promise<{ run: Run; fromEvents: unknown[]; fromTables: unknown[] }> {
  const events: RunEvent[] = [];
  for await (const { data, ...event } of readStream(database, runId)) {
    const { content_hash, ...own } = data;
    events.push({ ...event, data: own } as unknown as RunEvent);
  }
  const run = evolve(blankRun(runId), events);
  const { run: stored } = await readRun(database, SYSTEM, runId);
  const plain = (value: unknown): unknown => parseJson(stringifyJson(value));
  const fromEvents = [run.head, run.brief, run.catalog].map(plain);
  const fromTables: unknown[] = [stored.head, stored.brief, stored.catalog];
  for (const collection of COLLECTIONS) {
    const rows = await database.query<{ id: string; state: string }>(
      `SELECT id, state FROM ${TABLES[collection]} WHERE run_id = $1`,
      [runId],
    );
    fromEvents.push(new Map([...run[collection]].map(([id, record]) => [id, plain(record)])));
    fromTables.push(new Map(rows.map(({ id, state }) => [id, parseJson(state)])));
  }
  return { run, fromEvents, fromTables };
}
