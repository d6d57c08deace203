import type { Actor } from "../../../core/actor";
import { parseJson } from "../../../core/json";
import { blankRun } from "../../../core/run/evolve";
import { absenceKey, notFound, NotLoaded, type Wanted } from "../../../core/run/lookup";
import { COLLECTIONS, type Collection, type Run } from "../../../core/run/state";
import type { Database, Sql, SqlTx } from "../../database/database";
import { CONTROLS, controlsFrom, type Controls, type ControlsRow } from "../controls";
import { TABLES } from "./tables";

/** `ready` asks for that many of the steps that are next to be handed out. */
export type Prefetch = Wanted & { ready?: number };

export interface LoadedRun {
  run: Run;
  auditHash: string;
  lastSeenAt: Date;
}

interface RunRow {
  agent_id: string;
  audit_hash: string;
  last_seen_at: Date;
  head: string;
  brief: string;
  tools: string;
}

interface RecordRow {
  collection: Collection;
  id: string;
  state: string;
}

const RUN_COLUMNS = "agent_id, audit_hash, last_seen_at, head, brief, tools";
const RUN_ROW = `SELECT ${RUN_COLUMNS} FROM run WHERE id = $1`;
const LOCKED_ROW = `SELECT ${RUN_COLUMNS}, ${CONTROLS} FROM run WHERE id = $1 FOR NO KEY UPDATE`;
const ALL_READY = 2 ** 31 - 1;

/** A chain of skipped steps is discovered one link at a time. Past this many loads, the whole plan is cheaper. */
const MOST_LOADS = 8;

/** Locks the run for the rest of the transaction. Every change to a run takes this lock, and no other. */
export async function lockRun(
  tx: SqlTx,
  { actor, database }: { actor: Actor; database: Database },
  runId: string,
  prefetch: Prefetch,
): Promise<LoadedRun & { controls: Controls }> {
  const [row] = await tx.query<RunRow & ControlsRow>(LOCKED_ROW, [runId]);
  const loaded = fromRow(row, actor, runId);
  const controls = await controlsFrom(tx, database, row as ControlsRow);
  // The first steps in line may all be calls of a stopped tool.
  const someStopped = controls.stopped.length > 0 && !controls.stopped.includes(null);
  await loadRecords(tx, loaded.run, prefetch.ready && someStopped ? { ...prefetch, ready: ALL_READY } : prefetch);
  return { ...loaded, controls };
}

/** Reads without a lock. The run's row and the records come from one statement, and so from one moment. */
export async function readRun(db: Sql, actor: Actor, runId: string, prefetch: Prefetch = {}): Promise<LoadedRun> {
  const { selects, params } = recordSelects(runId, prefetch);
  const own = `SELECT 'run' AS collection, '' AS id, row_to_json(own)::text AS state FROM (${RUN_ROW}) AS own`;
  const rows = await db.query<RecordRow | (Omit<RecordRow, "collection"> & { collection: "run" })>(
    [own, ...selects].join(" UNION ALL "),
    params,
  );
  const text = rows.find((row) => row.collection === "run")?.state;
  const row = text === undefined ? undefined : (JSON.parse(text) as RunRow);
  const loaded = fromRow(row && { ...row, last_seen_at: new Date(row.last_seen_at) }, actor, runId);
  const records = rows.filter((record) => record.collection !== "run");
  addRecords(loaded.run, prefetch, records);
  return loaded;
}

/** Calls `read` until it has all that it asks for. */
export async function loadingAsNeeded<T>(db: Sql, run: Run, read: (run: Run) => T): Promise<T> {
  for (let loads = 0; ; loads++) {
    try {
      return read(run);
    } catch (error) {
      if (!(error instanceof NotLoaded)) throw error;
      const wholePlan = loads >= MOST_LOADS && !run.part?.plan;
      await loadRecords(db, run, wholePlan ? { ...error.wanted, plan: true } : error.wanted);
    }
  }
}

function fromRow(row: RunRow | undefined, actor: Actor, runId: string): LoadedRun {
  // Another agent's run is not there at all.
  if (!row || (actor.type === "agent" && row.agent_id !== actor.id)) throw notFound("run", runId);
  const run: Run = {
    ...blankRun(runId),
    head: parseJson(row.head),
    brief: parseJson(row.brief),
    catalog: parseJson(row.tools),
    part: { plan: false, absent: new Set() },
  };
  return { run, auditHash: row.audit_hash, lastSeenAt: row.last_seen_at };
}

async function loadRecords(db: Sql, run: Run, prefetch: Prefetch): Promise<void> {
  const { selects, params } = recordSelects(run.head.id, prefetch);
  if (selects.length > 0) addRecords(run, prefetch, await db.query<RecordRow>(selects.join(" UNION ALL "), params));
}

function recordSelects(runId: string, prefetch: Prefetch): { selects: string[]; params: unknown[] } {
  const params: unknown[] = [runId];
  const select = (collection: Collection, condition: string): string =>
    `(SELECT '${collection}' AS collection, id, state FROM ${TABLES[collection]} WHERE run_id = $1 AND ${condition})`;
  const selects = COLLECTIONS.flatMap((collection) => {
    const ids = prefetch[collection];
    return ids?.length ? [select(collection, `id = ANY($${params.push(ids)}::text[])`)] : [];
  });
  if (prefetch.attempts?.length && !prefetch.plan) {
    const attempts = `SELECT step_id FROM attempt WHERE run_id = $1 AND id = ANY($${params.push(prefetch.attempts)}::text[])`;
    selects.push(select("steps", `id = ANY(ARRAY(${attempts}))`));
  }
  if (prefetch.plan) {
    selects.push(
      select("steps", "true"),
      select("attempts", "lease_expires_at IS NOT NULL"),
      select("escalations", "status <> 'resolved'"),
    );
  } else if (prefetch.ready) {
    const limit = params.push(prefetch.ready);
    selects.push(select("steps", `ready_at IS NOT NULL ORDER BY ready_at, position LIMIT $${limit}::int`));
  }
  return { selects, params };
}

function addRecords(run: Run, sought: Wanted, rows: readonly RecordRow[]): void {
  for (const { collection, id, state } of rows) {
    if (!run[collection].has(id)) run[collection].set(id, parseJson<never>(state));
  }
  const absent = new Set(run.part?.absent);
  for (const collection of COLLECTIONS) {
    for (const id of sought[collection] ?? []) if (!run[collection].has(id)) absent.add(absenceKey(collection, id));
  }
  run.part = { plan: run.part?.plan === true || sought.plan === true, absent };
}
