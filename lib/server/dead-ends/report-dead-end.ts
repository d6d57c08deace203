import type { z } from "zod";
import type { deadEndBody } from "../../contract/agents";
import { isUnresolved, recoveryIn } from "../../core/dead-end/recover";
import type { Recovery } from "../../core/dead-end/recovery";
import type { Context } from "../http/route";
import { LockedRun, runOf } from "../runs/locked-run";
import { longPoll } from "../runs/long-poll";
import { readRun } from "../runs/store/load";

export function reportDeadEnd(context: Context, runId: string, body: z.infer<typeof deadEndBody>): Promise<Recovery> {
  return context.commit(async (tx) => {
    const locked = await LockedRun.open(tx, context, runId, { plan: true });
    await locked.execute({ type: "dead_end", stepId: body.step_id, reason: body.reason });
    const latest = locked.run.brief.backtracks.findLast(({ step_id }) => step_id === body.step_id);
    return recoveryIn(locked.run, latest?.id ?? "");
  });
}

/** Waits up to `waitS` while the model or a person decides. */
export function getRecovery(context: Context, id: string, waitS: number): Promise<Recovery> {
  const runId = runOf("backtrack", id);
  return longPoll(context, runId, waitS, async () => {
    const answer = recoveryIn((await readRun(context.database, context.actor, runId)).run, id);
    return { answer, done: !isUnresolved(answer) };
  });
}
