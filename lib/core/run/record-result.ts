import { SYSTEM } from "../actor";
import { meetDeadEnd } from "../dead-end/recover";
import { closeEscalation } from "../escalation/close";
import { escalateFailure, escalateUnwantedEffect } from "../escalation/open";
import { gate, verdictOn } from "../gate/gate";
import type { Json } from "../json";
import type { StepStatus } from "../plan/step";
import { Refusal } from "../refusal";
import type { AttemptError } from "./attempt";
import type { Decision } from "./decision";
import { resultDigest } from "./evolve/attempts";
import { find, get } from "./lookup";
import { prepareCall } from "./prepare-call";
import {
  backoffMs,
  isForAPerson,
  outcomeIsUnknown,
  reasonInOpenRun,
  reasonInPlan,
  stuckStreak,
  type FailureReason,
} from "./retry-rule";
import { toolNamed, type AttemptState, type Run, type Step } from "./state";
import { talliesOf } from "./tallies";

export type Result = ({ output: Json } | { error: AttemptError }) & { effects: string[] };

export function recordResult(decision: Decision, attemptId: string, result: Result): void {
  const attempt = get(decision.run, "attempts", attemptId);
  if (attempt.result_digest !== null) {
    if (attempt.result_digest === resultDigest(result)) return;
    throw new Refusal("conflict", "result_conflict", `The attempt has already ${attempt.status}, with another result`);
  }
  if ("error" in result) recordFailure(decision, attempt, result, false);
  else recordSuccess(decision, attempt, result);
}

export function lapseLease(decision: Decision, attemptId: string): void {
  const attempt = get(decision.run, "attempts", attemptId);
  if (attempt.status !== "running") return;
  const message = `The agent was silent for longer than the lease of ${attempt.lease_s} s`;
  recordFailure(decision, attempt, { error: { kind: "timeout", code: "lease_lapsed", message }, effects: [] }, true);
}

/** The step, if this attempt's result is still what it waits for. After a lapsed lease, a late result still counts. */
function waitingStep(run: Run, attempt: AttemptState): Step | undefined {
  const step = find(run, "steps", attempt.step_id);
  if (step?.attempt_ids.at(-1) !== attempt.id) return undefined;
  if (step.status === "running" || step.superseded) return step;
  if (attempt.status !== "lapsed" || attempt.interrupted || step.unmet > 0) return undefined;
  const undecided = step.status === "failed" || step.status === "pending";
  return undecided && prepareCall(run, step).idempotencyKey === attempt.idempotency_key ? step : undefined;
}

function recordSuccess(decision: Decision, attempt: AttemptState, content: Result & { output: Json }): void {
  const { run } = decision;
  const step = waitingStep(run, attempt);
  // Asked for now, or the output would be checked again once they are loaded.
  if (step) talliesOf(run, step);
  const tool = toolNamed(run, attempt.tool);
  const canAsk = tool.effect !== "read" && !run.head.ended;
  let then: StepStatus | null = step ? "succeeded" : null;
  if (step?.superseded && !run.head.ended) then = canAsk ? "held" : step.superseded.then;
  const verdict = step && then === "succeeded" && !run.head.ended ? verdictOn(decision, step, content) : null;

  decision.emit({ type: "attempt.succeeded", data: { ...about(attempt), then: verdict ? "checking" : then }, content });
  if (step) closeOvertaken(decision, step);
  if (verdict) gate(decision, attempt.step_id, verdict, decision.circumstances.hasModel);
  const unaccounted = !step && (!tool.idempotent || attempt.interrupted);
  if (then === "held" || (canAsk && unaccounted)) escalateUnwantedEffect(decision, attempt.id, then === "held");
}

function recordFailure(
  decision: Decision,
  attempt: AttemptState,
  content: Result & { error: AttemptError },
  lapsed: boolean,
): void {
  const { run, now } = decision;
  const { error } = content;
  const outcome_known = !outcomeIsUnknown(toolNamed(run, attempt.tool), error);
  let step = waitingStep(run, attempt);
  // A late failure is news only if it ends the doubt that the lapse left.
  if (attempt.status === "lapsed" && !(step?.status === "failed" && step.outcome_unknown && outcome_known)) {
    step = undefined;
  }
  const verdict = step && judgeFailure(run, step, attempt, error, outcome_known);
  const retry_at = verdict?.delayMs ? new Date(now.getTime() + verdict.delayMs).toISOString() : null;
  const data = { ...about(attempt), kind: error.kind, lapsed, outcome_known, then: verdict?.then ?? null, retry_at };
  decision.emit({ type: "attempt.failed", data, content }, lapsed ? SYSTEM : decision.actor);
  if (step) closeOvertaken(decision, step);
  if (!verdict?.reason) return;
  const needsPerson = isForAPerson(verdict.reason, error) || decision.circumstances.outage;
  if (step?.definition.branch === undefined || needsPerson)
    escalateFailure(decision, attempt.step_id, verdict.reason, verdict.historyIds);
  else meetDeadEnd(decision, attempt.step_id, "failure", error.message);
}

interface Verdict {
  then: StepStatus;
  delayMs?: number;
  reason?: FailureReason | null;
  historyIds: string[];
}

function judgeFailure(run: Run, step: Step, attempt: AttemptState, error: AttemptError, known: boolean): Verdict {
  const withThis = (ids: readonly string[] = []): string[] => [...new Set([...ids, attempt.id])];
  const tool = toolNamed(run, attempt.tool);
  const historyIds = withThis(step.failure_ids);
  if (run.head.ended) return { then: "failed", historyIds };
  if (step.superseded) {
    return known
      ? { then: step.superseded.then, historyIds }
      : { then: "failed", reason: "OUTCOME_UNKNOWN", historyIds };
  }
  if (run.head.open) {
    const streak = stuckStreak(talliesOf(run, step).map(([, tally]) => withThis(tally.failure_ids)));
    const reason = reasonInOpenRun(tool, error, streak !== undefined);
    return { then: "failed", reason, historyIds: streak && reason === "RETRY_BUDGET_EXHAUSTED" ? streak : historyIds };
  }
  const reason = reasonInPlan(step.definition, tool, error, historyIds.length);
  if (reason) return { then: "failed", reason, historyIds };
  return { then: "pending", delayMs: backoffMs(step.definition, error, historyIds.length, attempt.id), historyIds };
}

function closeOvertaken(decision: Decision, { escalation_id }: Step): void {
  if (escalation_id === null) return;
  const escalation = get(decision.run, "escalations", escalation_id);
  closeEscalation(decision, escalation, { action: "settled", by: SYSTEM, note: "The attempt's result came late." });
}

function about({ id, step_id, tool }: AttemptState): { attempt_id: string; step_id: string; tool: string } {
  return { attempt_id: id, step_id, tool };
}
