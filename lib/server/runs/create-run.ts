import { randomBytes } from "node:crypto";
import type { RunView } from "../../contract/runs";
import type { Plan } from "../../core/plan/plan";
import { tooManySteps } from "../../core/plan/validate";
import { invalid } from "../../core/refusal";
import { decide } from "../../core/run/decide";
import { blankRun, evolve } from "../../core/run/evolve";
import type { Tx } from "../database/database";
import { answer, type Answer, type Context } from "../http/route";
import { LockedRun } from "./locked-run";
import { readRun } from "./store/load";
import { insertRun } from "./store/save";
import { runView } from "./views";

/** Creates a run, or returns the agent's run with the same `external_id`. */
export async function createRun(context: Context, plan: Plan): Promise<Answer<RunView>> {
  const { actor, settings } = context;
  if (plan.steps.length > settings.limits.steps) throw tooManySteps(settings.limits.steps, "/steps");
  const now = new Date();
  const blank = blankRun(newRunId());
  const events = decide(blank, { type: "create", plan, actor }, now);
  const run = evolve(blank, events);

  return context.commit(async (tx) => {
    await refuseUnknownParent(tx, plan.parent_run_id);
    if (await insertRun(tx, run, now)) {
      await new LockedRun(tx, context, { run: blank, auditHash: "", lastSeenAt: now }).commit(events, run, now);
      return answer(201, runView(run, now));
    }
    const where = { agentId: actor.id, externalId: plan.external_id };
    const { id } = await tx.prisma.run.findFirstOrThrow({ where, select: { id: true } });
    const existing = await readRun(tx, actor, id, { plan: true });
    return answer(200, runView(existing.run, existing.lastSeenAt));
  });
}

export function newRunId(): string {
  return `run_${randomBytes(10).toString("hex")}`;
}

async function refuseUnknownParent(tx: Tx, id: string | undefined): Promise<void> {
  if (id === undefined || (await tx.prisma.run.count({ where: { id } })) > 0) return;
  throw invalid("invalid_plan", [{ code: "unknown_run", path: "/parent_run_id", message: `There is no run "${id}"` }]);
}
