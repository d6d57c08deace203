import { SYSTEM } from "../../core/actor";
import type { Call, Escalation } from "../../core/escalation/escalation";
import { digestOf } from "../../core/hash";
import { parseJson } from "../../core/json";
import type { AttemptState, Run, Step } from "../../core/run/state";
import type { Queryable } from "../database/database";
import { readRun } from "./store/load";

const BATCH = 100;

export type PastCall = Pick<Call, "tool" | "args"> & { step_id: string };

/** Each call that a run made or asked approval for, once, with the run's own row. */
export async function* pastCalls(db: Queryable, runId: string): AsyncGenerator<[Run, PastCall]> {
  const { run } = await readRun(db, SYSTEM, runId);
  const seen = new Set<string>();
  for await (const { step_id, tool, args } of run.brief.imported ? importedCalls(db, runId) : liveCalls(db, runId)) {
    const key = digestOf([step_id, tool, args]);
    if (!seen.has(key)) yield [run, { step_id, tool, args }];
    seen.add(key);
  }
}

async function* importedCalls(db: Queryable, runId: string): AsyncGenerator<PastCall> {
  for await (const { definition } of statesIn<Step>(db, "step", runId)) {
    yield { step_id: definition.id, tool: definition.tool ?? "", args: definition.args };
  }
}

async function* liveCalls(db: Queryable, runId: string): AsyncGenerator<PastCall> {
  yield* statesIn<AttemptState>(db, "attempt", runId);
  for await (const { reason, step_id, call } of statesIn<Escalation>(db, "escalation", runId)) {
    if (reason === "APPROVAL_REQUIRED" && call) yield { ...call, step_id: step_id ?? "" };
  }
}

async function* statesIn<State>(db: Queryable, table: string, runId: string): AsyncGenerator<State> {
  for (let after: string | undefined = ""; after !== undefined;) {
    const rows: { id: string; state: string }[] = await db.query(
      `SELECT id, state FROM ${table} WHERE run_id = $1 AND id > $2 ORDER BY id LIMIT ${BATCH}`,
      [runId, after],
    );
    for (const { state } of rows) yield parseJson<State>(state);
    after = rows[BATCH - 1]?.id;
  }
}
