import { closeRunEscalations } from "../escalation/close";
import { DEFAULT_LEASE_S } from "../plan/step";
import { riskOfEffect } from "../plan/tool";
import type { StandingApproval } from "../policy/standing-approval";
import { isStopped } from "../policy/stop";
import type { Decision } from "./decision";
import type { Directive, Task } from "./directive";
import type { RunEvent } from "./events";
import { get } from "./lookup";
import { needSources, prepareCall, type PreparedCall } from "./prepare-call";
import { screenStep } from "./screen-step";
import { handsOut, isReady, type AttemptState, type Run, type Step } from "./state";

/** Starts up to `max` of the ready steps that are loaded: first attempts in the plan's order, then retries. */
export function handOut(decision: Decision, max: number): void {
  const { run, at, circumstances } = decision;
  if (run.head.open || !handsOut(run.head)) return;
  const due = [...run.steps.values()]
    .filter((step) => isReady(step) && (step.retry_at ?? at) <= at && !isStopped(circumstances, step.definition))
    .sort((left, right) => (left.retry_at ?? "").localeCompare(right.retry_at ?? "") || left.position - right.position)
    .slice(0, max);
  needSources(run, due);
  for (const step of due) startAttempt(decision, step);
}

/** The one place where a call is released, so it checks the step again, whatever was checked when it became ready. */
export function startAttempt(decision: Decision, step: Step): void {
  const { definition } = step;
  const prepared = prepareCall(decision.run, step);
  const clearance = screenStep(decision, step, prepared);
  if (!clearance.cleared) return;
  if (clearance.standing) recordUse(decision, step, prepared, clearance.standing);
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

function recordUse(decision: Decision, step: Step, { call, digest }: PreparedCall, standing: StandingApproval): void {
  decision.conclude({
    type: "step.preapproved",
    data: {
      step_id: step.definition.id,
      tool: call.tool,
      standing_approval_id: standing.id,
      granted_by: standing.granted_by.id,
      digest,
      risk: riskOfEffect(call.effect),
      policy_version: decision.circumstances.policy.version,
    },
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
