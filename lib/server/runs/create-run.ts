import type { RunView } from "../../contract/runs";
import type { Plan } from "../../core/plan/plan";
import { tooManySteps } from "../../core/plan/validate";
import { invalid } from "../../core/refusal";
import { decide } from "../../core/run/decide";
import type { RunEvent } from "../../core/run/events";
import { blankRun, evolve } from "../../core/run/evolve";
import type { Run } from "../../core/run/state";
import type { SqlTx } from "../database/database";
import { answer, type Answer, type Context } from "../http/route";
import { randomId } from "../random-id";
import { readControls, type Controls } from "./controls";
import { storeEvents, type Caller } from "./locked-run";
import { lockRun } from "./store/load";
import { erasedExternalId, insertRun } from "./store/save";
import { runView } from "./views";

/** Creates a run, or returns the agent's run with the same `external_id`. */
export async function createRun(context: Context, plan: Plan): Promise<Answer<RunView>> {
  const { actor, settings, database } = context;
  if (plan.steps.length > settings.limits.steps) throw tooManySteps(settings.limits.steps, "/steps");
  const now = new Date();
  const blank = blankRun(randomId("run"));
  const controls = await readControls(database.direct, database, blank.head.id);
  const circumstances = { ...controls, hasModel: settings.model !== null, outage: false };
  const events = decide(blank, { type: "create", plan, actor, circumstances }, now);
  const run = evolve(blank, events);

  return context.commitDirect(async (tx) => {
    await refuseUnknownParent(tx, plan.parent_run_id);
    const earlier = await storeNewRun(tx, context, run, events, now, controls);
    if (!earlier) return answer(201, runView(run, now));
    // Locked, or the stored answer could outlast an erasure that commits meanwhile.
    const existing = await lockRun(tx, context, earlier.id, { plan: true });
    return answer(200, runView(existing.run, existing.lastSeenAt));
  });
}

/** Stores a run with its first events. If its creator has one with the same `external_id`, that is returned instead. */
export async function storeNewRun(
  tx: SqlTx,
  caller: Caller,
  run: Run,
  events: RunEvent[],
  now: Date,
  controls?: Controls,
): Promise<{ id: string; brief: string } | null> {
  if (!(await insertRun(tx, run, now))) {
    const ids = [run.brief.external_id, erasedExternalId(run.brief.external_id)];
    const [earlier] = await tx.query<{ id: string; brief: string }>(
      "SELECT id, brief FROM run WHERE agent_id = $1 AND external_id IN ($2, $3)",
      [caller.actor.id, ...ids],
    );
    return earlier as { id: string; brief: string };
  }
  await storeEvents(
    tx,
    caller,
    { run: blankRun(run.head.id), auditHash: "", lastSeenAt: now, controls },
    events,
    run,
    now,
  );
  return null;
}

async function refuseUnknownParent(tx: SqlTx, id: string | undefined): Promise<void> {
  if (id === undefined || (await tx.query("SELECT id FROM run WHERE id = $1", [id])).length > 0) return;
  throw invalid("invalid_plan", [{ code: "unknown_run", path: "/parent_run_id", message: `There is no run "${id}"` }]);
}
