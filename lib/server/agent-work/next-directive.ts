import type { z } from "zod";
import type { nextBody } from "../../contract/agents";
import { isStopped } from "../../core/policy/stop";
import type { Directive } from "../../core/run/directive";
import { directiveOf, tasksStarted } from "../../core/run/hand-out";
import { handsOut, isReady } from "../../core/run/state";
import type { Context } from "../http/route";
import { LockedRun } from "../runs/locked-run";
import { longPoll } from "../runs/long-poll";

/** Waits for work, for the run's end, or for a new request to stop an attempt. */
export function nextDirective(context: Context, runId: string, body: z.infer<typeof nextBody>): Promise<Directive> {
  let knownInterrupts: string[] | undefined;
  const isNews = ({ action, interrupt }: Directive): boolean =>
    action !== "wait" || interrupt.some((id) => !knownInterrupts?.includes(id));

  return longPoll(context, runId, body.wait_s, async (last) => {
    let changesAt: number | undefined;
    const answer = await context.commitDirect(
      async (tx) => {
        const locked = await LockedRun.open(tx, context, runId, { ready: body.max });
        const events = await locked.execute({ type: "hand_out", max: body.max });
        knownInterrupts ??= locked.run.head.interrupts;
        changesAt = endOfBackoff(locked);
        return directiveOf(locked.run, tasksStarted(locked.run, events));
      },
      { final: (directive) => last || isNews(directive) },
    );
    return { answer, done: isNews(answer), changesAt };
  });
}

function endOfBackoff({ run: { head, steps }, controls }: LockedRun): number | undefined {
  if (head.open || !handsOut(head)) return undefined;
  const ends = [...steps.values()].flatMap((step) =>
    isReady(step) && step.retry_at && !isStopped(controls, step.definition) ? [Date.parse(step.retry_at)] : [],
  );
  return Math.min(...ends);
}
