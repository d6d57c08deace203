import { closeRunEscalations } from "../escalation/close";
import { DEFAULT_LEASE_S } from "../plan/step";
import type { Decision } from "./decision";
import type { Directive, Task } from "./directive";
import type { RunEvent } from "./events";
import { get } from "./lookup";
import { needSources, prepareCall } from "./prepare-call";
import { screenStep } from "./screen-step";
import { handsOut, isReady, type AttemptState, type Run, type Step } from "./state";

/** Starts up to `max` of the ready steps that are loaded: first attempts in the plan's order, then retries. */
export function handOut(decision: Decision, max: number): void {
  const { run, at } = decision;
  if (run.head.open || !handsOut(run.head)) return;
  const due = [...run.steps.values()]
    .filter((step) => isReady(step) && (step.retry_at ?? at) <= at)
    .sort((left, right) => (left.retry_at ?? "").localeCompare(right.retry_at ?? "") || left.position - right.position)
    .slice(0, max);
  needSources(run, due);
  for (const step of due) startAttempt(decision, step);
}

/** The one place where a call is released, so it checks the step again, whatever was checked when it became ready. */
export function startAttempt(decision: Decision, step: Step): void {
  const { definition } = step;
  const prepared = prepareCall(decision.run, step);
  if (!screenStep(decision, step, prepared)) return;
  closeRunEscalations(decision, "AGENT_SILENT", "The agent is back.");
  decision.emit({
    type: "attempt.started",
    data: {
      attempt_id: decision.nextId("att"),
      step_id: definition.id,
      tool: prepared.call.tool,
      number: step.attempt_ids.length + 1,
      idempotency_key: prepared.idempotencyKey,
      lease_s: definition.lease_s ?? DEFAULT_LEASE_S,
    },
    content: { args: prepared.call.args },
  });
}

/** The tasks that the events started, given the run after them. */
export function tasksStarted(run: Run, events: readonly RunEvent[]): Task[] {
  return events.flatMap((event) =>
    event.type === "attempt.started" ? [taskOf(get(run, "attempts", event.data.attempt_id))] : [],
  );
}

function taskOf({ id, step_id, tool, args, idempotency_key, lease_s }: AttemptState): Task {
  return { attempt_id: id, step_id, tool, args, idempotency_key, lease_s };
}

export function directiveOf({ head, brief }: Run, tasks: Task[]): Directive {
  const ended = head.ended?.status === "aborted" ? "abort" : "done";
  const action = head.ended ? ended : tasks.length > 0 ? "execute" : "wait";
  return { action, tasks, interrupt: head.interrupts, guidance: brief.guidance };
}
