import { digestOf } from "../hash";
import type { JsonObject } from "../json";
import type { Patch } from "../patch/patch";
import type { StepStatus } from "../plan/step";
import { riskOfEffect } from "../plan/tool";
import { schemaFaults } from "../plan/validate";
import { invalid } from "../refusal";
import type { Decision } from "../run/decision";
import { find, get, getAll } from "../run/lookup";
import { prepareCall, type PreparedCall } from "../run/prepare-call";
import type { FailureReason } from "../run/retry-rule";
import { toolNamed, type AttemptState, type Run, type Step } from "../run/state";
import { clip, listOf } from "../text";
import type { Action, Call, Reason, Report } from "./escalation";
import { fingerprintOf } from "./fingerprint";
import { adviseOnFailure, describeState, summariseErrors, type Advice } from "./template-report";
import { atLeast, urgencyFloor } from "./urgency";

const ON_FAILURE: Action[] = ["retry", "skip", "provide_output", "reject", "abort"];

export function escalateFailure(decision: Decision, stepId: string, reason: FailureReason, historyIds: string[]): void {
  const step = get(decision.run, "steps", stepId);
  const history = getAll(decision.run, "attempts", historyIds);
  const call = callMade(decision.run, step, get(decision.run, "attempts", step.attempt_ids.at(-1) ?? ""));
  const advice = adviseOnFailure(reason, history);
  open(decision, { reason, stepId, holdAs: "failed", call, history, advice, actions: stillWanted(step, ON_FAILURE) });
}

export function escalateUnrunnable(decision: Decision, step: Step, { call, problems }: PreparedCall): void {
  const problem = listOf(problems, 3);
  open(decision, {
    reason: "NON_RETRYABLE_ERROR",
    stepId: step.definition.id,
    holdAs: "failed",
    call,
    problem,
    actions: ON_FAILURE,
    advice: {
      blocking_issue: `${call.tool} cannot be called: ${problem}`,
      recommended_human_action: "Change the step, redo the step that it reads from, or reject it.",
    },
  });
}

export function escalateApproval(decision: Decision, step: Step, { call, digest }: PreparedCall): void {
  const needsReviewer = riskOfEffect(call.effect) === "high";
  open(decision, {
    reason: "APPROVAL_REQUIRED",
    stepId: step.definition.id,
    holdAs: "awaiting_approval",
    call,
    digest,
    needsReviewer,
    actions: decision.run.head.open ? ["approve", "reject", "abort"] : ["approve", "reject", "skip", "abort"],
    advice: {
      blocking_issue: `${call.tool} needs ${needsReviewer ? "a reviewer's" : "a person's"} approval before it runs.`,
      recommended_human_action: "Read the arguments, and approve or reject the call.",
    },
  });
}

/** An attempt took effect after its step was changed or had moved on. With `holdsStep`, the step waits for the answer. */
export function escalateUnwantedEffect(decision: Decision, attemptId: string, holdsStep: boolean): void {
  const attempt = get(decision.run, "attempts", attemptId);
  const step = holdsStep ? get(decision.run, "steps", attempt.step_id) : undefined;
  const actions: Action[] = step ? stillWanted(step, ["accept", "retry", "skip", "abort"]) : ["accept", "abort"];
  open(decision, {
    reason: "PARTIAL_FAILURE",
    stepId: attempt.step_id,
    holdAs: step && "held",
    call: callMade(decision.run, step, attempt),
    history: [attempt],
    actions,
    advice: {
      blocking_issue: `${attempt.tool} took effect, although the plan had moved on while it ran.`,
      recommended_human_action: actions.includes("retry")
        ? "Accept it as the step's result, or retry to make the changed call as well. To undo it, insert a step."
        : "Accept that it stands, or first insert a step that undoes it.",
    },
  });
}

export function escalatePatchFailure(decision: Decision, patch: Patch): void {
  open(decision, {
    reason: "PATCH_FAILED",
    stepId: patch.step_id,
    patch,
    problem: patch.problem ?? "",
    actions: ["retry", "reject", "abort"],
    advice: {
      blocking_issue: `The override could not be turned into a patch: ${clip(patch.problem ?? "", 300)}`,
      recommended_human_action: "Say it another way, try again, or reject the override to release the run.",
    },
  });
}

export function askQuestion(decision: Decision, question: string, answerSchema: JsonObject | null): void {
  decision.refuseIfEnded();
  const faults = schemaFaults(answerSchema, "/answer_schema", "The answer's schema");
  if (faults.length > 0) throw invalid("invalid_question", faults);
  open(decision, {
    reason: "AGENT_QUESTION",
    stepId: null,
    asked: { question, answerSchema },
    actions: ["answer", "reject", "abort"],
    advice: {
      blocking_issue: `The agent asks: ${clip(question, 300)}`,
      recommended_human_action: "Answer the question.",
    },
  });
}

/** Calls a person if work has been ready, and untaken, since `cutoff` or longer. */
export function noticeSilence(decision: Decision, cutoff: Date): void {
  const { head, brief } = decision.run;
  if (head.idle_since === null || head.idle_since > cutoff.toISOString()) return;
  open(decision, {
    reason: "AGENT_SILENT",
    stepId: null,
    actions: ["retry", "abort"],
    advice: {
      blocking_issue: `Work is ready, but ${brief.agent.name} has stopped asking for it.`,
      recommended_human_action: "Start the agent again, which closes this. Retry to wait longer, or abort the run.",
    },
  });
}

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
  patch?: Patch;
  asked?: { question: string; answerSchema: JsonObject | null };
}

function open(decision: Decision, opening: Opening): void {
  const { run } = decision;
  const { reason, stepId, call = null, history = [], problem, patch, asked } = opening;
  const step = stepId === null ? undefined : find(run, "steps", stepId);
  const floor = urgencyFloor(call?.effect ?? "read", run.brief.risk_level);
  // With no call to go by, what counts is that the whole run stands still.
  const urgency = call ? floor : atLeast(floor, "MEDIUM");
  const error = history.at(-1)?.error ?? null;
  const report: Report = {
    escalation_reason: reason,
    action_name: call?.tool ?? null,
    original_goal: run.brief.goal,
    attempts_made: history.length,
    last_error: error?.message ?? problem ?? null,
    error_summary: summariseErrors(history),
    state_at_failure: describeState(run, step, history),
    ...opening.advice,
    urgency,
    history: history.map(({ args, result_digest, ...attempt }) => attempt),
    ...(patch && { tries: patch.tries }),
  };
  const id = decision.nextId("esc");
  const tool = call?.tool ?? null;
  decision.conclude({
    type: "escalation.opened",
    data: {
      escalation_id: id,
      step_id: stepId,
      tool,
      reason,
      urgency,
      allowed_actions: opening.actions,
      digest: opening.digest ?? digestOf([id, call]),
      needs_reviewer: opening.needsReviewer ?? false,
      patch_id: patch?.id ?? null,
      step_status: opening.holdAs ?? null,
    },
    content: {
      report,
      fingerprint: fingerprintOf(reason, tool, error ?? { message: problem ?? asked?.question }),
      step_title: step?.definition.title ?? null,
      call,
      question: asked?.question ?? null,
      answer_schema: asked?.answerSchema ?? null,
    },
  });
}

function callMade(run: Run, step: Step | undefined, { tool, args }: AttemptState): Call {
  const sources = step && !step.superseded ? prepareCall(run, step).call.sources : [];
  return { tool, effect: toolNamed(run, tool).effect, args, sources };
}

/** A step that a patch dropped while it ran is not offered for another attempt. */
function stillWanted(step: Step, actions: Action[]): Action[] {
  return step.superseded?.then === "skipped" ? actions.filter((action) => action !== "retry") : actions;
}
