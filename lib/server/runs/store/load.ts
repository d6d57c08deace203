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
  last_seen_at: string;
}

interface RecordRow {
  collection: Collection;
  id: string;
  state: string;
}

/** One of the run's own documents, in the shape of a record. */
type OwnRow = Omit<RecordRow, "collection"> & { collection: "run" };

const ownRows = (columns: string): string => `
  SELECT 'run' AS collection, own.* FROM run, LATERAL (
    VALUES ('head', head), ('brief', brief), ('tools', tools),
      ('row', (SELECT row_to_json(columns)::text FROM (SELECT ${columns}) AS columns))
  ) AS own (id, state) WHERE run.id = $1`;
const OWN_ROWS = ownRows("agent_id, audit_hash, last_seen_at");
const OWN_ROWS_WITH_CONTROLS = ownRows(`agent_id, audit_hash, last_seen_at, ${CONTROLS}`);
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
  // Apart from the read: a statement that waits for a lock sees other tables as they were before it waited.
  await tx.defer("SELECT FROM run WHERE id = $1 FOR NO KEY UPDATE", [runId]);
  const [loaded, row] = await read<ControlsRow>(tx, OWN_ROWS_WITH_CONTROLS, actor, runId, prefetch);
  const controls = await controlsFrom(tx, database, row);
  // The first steps in line may all be calls of a stopped tool.
  const someStopped = controls.stopped.length > 0 && !controls.stopped.includes(null);
  if (prefetch.ready && someStopped) await loadRecords(tx, loaded.run, { ready: ALL_READY });
  return { ...loaded, controls };
}

/** Reads without a lock. The run's row and the records come from one statement, and so from one moment. */
export async function readRun(db: Sql, actor: Actor, runId: string, prefetch: Prefetch = {}): Promise<LoadedRun> {
  return (await read(db, OWN_ROWS, actor, runId, prefetch))[0];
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

async function read<Columns>(
  db: Sql,
  own: string,
  actor: Actor,
  runId: string,
  prefetch: Prefetch,
): Promise<[LoadedRun, Columns]> {
  const { selects, params } = recordSelects(runId, prefetch);
  const rows = await db.query<RecordRow | OwnRow>([own, ...selects].join(" UNION ALL "), params);
  const document = <T>(name: string): T =>
    parseJson<T>(rows.find(({ collection, id }) => collection === "run" && id === name)?.state ?? "null");
  const row = document<(RunRow & Columns) | null>("row");
  // Another agent's run is not there at all.
  if (!row || (actor.type === "agent" && row.agent_id !== actor.id)) throw notFound("run", runId);
  const run: Run = {
    ...blankRun(runId),
    head: document("head"),
    brief: document("brief"),
    catalog: document("tools"),
    part: { plan: false, absent: new Set() },
  };
  const records = rows.filter((record) => record.collection !== "run");
  addRecords(run, prefetch, records);
  return [{ run, auditHash: row.audit_hash, lastSeenAt: new Date(row.last_seen_at) }, row];
}

async function loadRecords(db: Sql, run: Run, prefetch: Prefetch): Promise<void> {
  const { selects, params } = recordSelects(run.head.id, prefetch);
  if (selects.length > 0) addRecords(run, prefetch, await db.query<RecordRow>(selects.join(" UNION ALL "), params));
}

function recordSelects(runId: string, prefetch: Prefetch): { selects: string[]; params: unknown[] } {
  const params: unknown[] = [runId];
  const select = (collection: Collection, condition: string): string =>
    `(SELECT '${collection}' AS collection, id, state FROM ${TABLES[collection]} WHERE run_id = $1 AND ${condition})`;
  // One lookup by key for each id. With `id = ANY(…)`, a plan made while runs were short reads all of a long run.
  const byId = (collection: Collection, ids: string, condition = "id = key LIMIT 1"): string =>
    `(SELECT found.* FROM ${ids} AS wanted (key), LATERAL ${select(collection, condition)} AS found)`;
  const listed = (ids: readonly string[]): string => `unnest($${params.push(ids)}::text[])`;
  const selects = COLLECTIONS.flatMap((collection) => {
    const ids = prefetch[collection];
    return ids?.length ? [byId(collection, listed(ids))] : [];
  });
  if (prefetch.attempts?.length && !prefetch.plan) {
    const stepOf = "(SELECT step_id FROM attempt WHERE run_id = $1 AND id = key)";
    const own = `(SELECT ${stepOf} FROM ${listed(prefetch.attempts)} AS attempts (key))`;
    selects.push(byId("steps", own));
    // A guess that mostly saves a trip: the step that waits for a result is the next in the plan.
    const next =
      "ready_at IS NULL AND position = (SELECT position + 1 FROM step WHERE run_id = $1 AND id = key) LIMIT 1";
    if (prefetch.ready) selects.push(byId("steps", own, next));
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
