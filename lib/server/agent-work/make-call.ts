import type { z } from "zod";
import type { callBody } from "../../contract/agents";
import type { CallAnswer } from "../../core/run/directive";
import { tasksStarted } from "../../core/run/hand-out";
import { answerCall, wantedForCall } from "../../core/run/open-calls";
import { argsTallyId, toolTallyId } from "../../core/run/tallies";
import type { Context } from "../http/route";
import { LockedRun } from "../runs/locked-run";
import { longPoll } from "../runs/long-poll";
import { liveTasks } from "./live-tasks";
import { tallyHints } from "./tally-hints";

export function makeCall(context: Context, runId: string, body: z.infer<typeof callBody>): Promise<CallAnswer> {
  const { wait_s, start, ...request } = body;
  return longPoll(context, runId, wait_s, async (last) => {
    const answer = await context.commitDirect(
      async (tx) => {
        const locked = await LockedRun.open(tx, context, runId, wantedForCall(request));
        const events = await locked.execute({ type: "call", request, start, maxSteps: context.settings.limits.steps });
        return locked.read((run) => answerCall(run, request, tasksStarted(run, events)[0], locked.controls));
      },
      { final: (said) => last || isNews(said) },
    );
    const { task } = answer;
    if (task) tallyHints.set(task.attempt_id, [argsTallyId(request.tool, request.args), toolTallyId(task.tool)]);
    return { answer, done: isNews(answer) };
  });
}

function isNews({ action, ready }: CallAnswer): boolean {
  return action !== "wait" || ready === true;
}

/** A task that is no longer live is not sent again. The agent asks anew, and learns what became of the call. */
export async function repeatCallAnswer(context: Context, runId: string, first: CallAnswer): Promise<CallAnswer> {
  if (!first.task) return first;
  const { run, live } = await liveTasks(context, runId, [first.task]);
  return live.length > 0 ? first : { action: "wait", step_id: first.step_id, guidance: run.brief.guidance };
}
