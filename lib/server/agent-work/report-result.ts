import type { z } from "zod";
import type { ResultAnswer, resultBody } from "../../contract/agents";
import { directiveOf, tasksStarted } from "../../core/run/hand-out";
import { find, get } from "../../core/run/lookup";
import { warningFor } from "../../core/run/open-calls";
import type { Context } from "../http/route";
import { LockedRun, runOf } from "../runs/locked-run";
import { tallyHints } from "./tally-hints";

export function reportResult(
  context: Context,
  attemptId: string,
  body: z.infer<typeof resultBody>,
): Promise<ResultAnswer> {
  const { effects } = body;
  const result = body.ok ? { output: body.output, effects } : { error: body.error, effects };
  const max = body.next?.max;
  return context.commitDirect(async (tx) => {
    const locked = await LockedRun.open(tx, context, runOf("attempt", attemptId), {
      attempts: [attemptId],
      tallies: tallyHints.get(attemptId),
      ready: max,
    });
    const events = await locked.execute({ type: "report", attemptId, result, max });
    const step = await locked.read((run) => find(run, "steps", get(run, "attempts", attemptId).step_id));
    return {
      attempt_id: attemptId,
      step_status: step?.status ?? null,
      escalation_id: step?.escalation_id ?? null,
      warning: step && warningFor(locked.run, step),
      ...(max !== undefined && { next: directiveOf(locked.run, tasksStarted(locked.run, events)) }),
    };
  });
}
