import { digestOf } from "../hash";
import type { JsonObject } from "../json";
import type { StepStatus } from "../plan/step";
import { escalationItem, routeOf } from "../policy/route-item";
import type { Decision } from "../run/decision";
import { find } from "../run/lookup";
import type { AttemptState } from "../run/state";
import { clip } from "../text";
import type { Action, Call, Gate, Reason, Report } from "./escalation";
import { fingerprintOf } from "./fingerprint";
import { describeState, summariseErrors, type Advice } from "./template-report";
import { atLeast, urgencyFloor } from "./urgency";

const COPIED_GOAL_LENGTH = 2000;

interface Opening {
  reason: Reason;
  stepId: string | null;
  /** The status in which the step waits for the person. Unset if the escalation holds no step. */
  holdAs?: StepStatus;
  actions: Action[];
  advice: Advice;
  call?: Call;
  history?: AttemptState[];
  /** What went wrong, where no attempt says. */
  problem?: string;
  digest?: string;
  needsReviewer?: boolean;
  gate?: Gate;
  patchId?: string;
  recoveryId?: string;
  /** Stands for the error in the fingerprint. */
  cause?: string | null;
  /** The fields of the procedure that led here. */
  document?: Partial<Report>;
  asked?: { question: string; answerSchema: JsonObject | null };
}

/** Puts an item in the queue, with a template report. */
export function openEscalation(decision: Decision, opening: Opening): void {
  const { run } = decision;
  const { reason, stepId, call = null, history = [], problem, cause, asked } = opening;
  const step = stepId === null ? undefined : find(run, "steps", stepId);
  const floor = urgencyFloor(call?.effect ?? "read", run.brief.risk_level);
  // With no call to go by, what counts is that the whole run stands still.
  const urgency = call ? floor : atLeast(floor, "MEDIUM");
  const error = history.at(-1)?.error ?? null;
  const report: Report = {
    escalation_reason: reason,
    action_name: call?.tool ?? null,
    // Thousands of steps that have not run can escalate in one command, each with its own copy.
    original_goal: history.length === 0 && step ? clip(run.brief.goal, COPIED_GOAL_LENGTH) : run.brief.goal,
    attempts_made: history.length,
    last_error: error?.message ?? problem ?? null,
    error_summary: summariseErrors(history),
    state_at_failure: describeState(run, step, history),
    ...opening.advice,
    urgency,
    history: history.map(({ args, result_digest, ...attempt }) => attempt),
    ...opening.document,
  };
  const id = decision.nextId("esc");
  const tool = call?.tool ?? null;
  const needs_reviewer = opening.needsReviewer ?? false;
  decision.conclude({
    type: "escalation.opened",
    data: {
      escalation_id: id,
      step_id: stepId,
      tool,
      reason,
      ...routeOf(decision, escalationItem({ reason, call, needs_reviewer }), urgency),
      policy_version: decision.circumstances.policy.version,
      allowed_actions: opening.actions,
      digest: opening.digest ?? digestOf([id, call]),
      needs_reviewer,
      patch_id: opening.patchId ?? null,
      recovery_id: opening.recoveryId,
      step_status: opening.holdAs ?? null,
    },
    content: {
      report,
      fingerprint: fingerprintOf(
        tool,
        (cause ? { code: cause } : error) ?? { code: reason, message: problem ?? asked?.question },
      ),
      step_title: step?.definition.title ?? null,
      call,
      ...(opening.gate && { gate: opening.gate }),
      question: asked?.question ?? null,
      answer_schema: asked?.answerSchema ?? null,
    },
  });
}
