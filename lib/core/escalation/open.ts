import type { JsonObject } from "../json";
import type { Patch } from "../patch/patch";
import { riskOfEffect } from "../plan/tool";
import { schemaFaults } from "../plan/validate";
import type { Requirement } from "../policy/approval-gate";
import { invalid } from "../refusal";
import type { Decision } from "../run/decision";
import { get, getAll } from "../run/lookup";
import { prepareCall, type PreparedCall } from "../run/prepare-call";
import type { FailureReason } from "../run/retry-rule";
import { toolNamed, type AttemptState, type Run, type Step } from "../run/state";
import { clip, listOf } from "../text";
import type { Action, Call } from "./escalation";
import { openEscalation } from "./open-escalation";
import { adviseOnFailure } from "./template-report";

const ON_FAILURE: Action[] = ["retry", "skip", "provide_output", "reject", "abort"];

export function escalateFailure(decision: Decision, stepId: string, reason: FailureReason, historyIds: string[]): void {
  const step = get(decision.run, "steps", stepId);
  const history = getAll(decision.run, "attempts", historyIds);
  const call = callMade(decision.run, step, get(decision.run, "attempts", step.attempt_ids.at(-1) ?? ""));
  const advice = adviseOnFailure(reason, history);
  openEscalation(decision, {
    reason,
    stepId,
    holdAs: "failed",
    call,
    history,
    advice,
    actions: stillWanted(step, ON_FAILURE),
  });
}

export function escalateUnrunnable(decision: Decision, step: Step, { call, problems }: PreparedCall): void {
  const problem = listOf(problems, 3);
  openEscalation(decision, {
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

export function escalateApproval(
  decision: Decision,
  step: Step,
  { call, digest }: PreparedCall,
  requirement: Requirement | null,
): void {
  const needsReviewer = riskOfEffect(call.effect) === "high" || requirement?.needsReviewer === true;
  openEscalation(decision, {
    reason: "APPROVAL_REQUIRED",
    stepId: step.definition.id,
    holdAs: "awaiting_approval",
    call,
    digest,
    needsReviewer,
    gate: requirement ? { rules: requirement.rules, people: requirement.people } : undefined,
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
  openEscalation(decision, {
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
  openEscalation(decision, {
    reason: "PATCH_FAILED",
    stepId: patch.step_id,
    patchId: patch.id,
    document: { tries: patch.tries },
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
  openEscalation(decision, {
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
  openEscalation(decision, {
    reason: "AGENT_SILENT",
    stepId: null,
    actions: ["retry", "abort"],
    advice: {
      blocking_issue: `Work is ready, but ${brief.agent.name} has stopped asking for it.`,
      recommended_human_action: "Start the agent again, which closes this. Retry to wait longer, or abort the run.",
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
