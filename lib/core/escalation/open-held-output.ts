import type { CheckReport, RecommendedAction, StepVerdict } from "../check/report";
import type { Decision } from "../run/decision";
import { get, getAll } from "../run/lookup";
import { prepareCall } from "../run/prepare-call";
import { clip, count } from "../text";
import { openEscalation } from "./open-escalation";

const ADVICE: Record<RecommendedAction, string> = {
  retry: "Retry the step. If the output is right after all, accept it.",
  skip: "Skip the step, or provide its output. If the output is right after all, accept it.",
  rollback: "Undo what the step did and redo it, through a patch. If the output is right after all, accept it.",
  escalate: "Look at what the step really did. Then accept the output, provide another, or retry.",
  continue: "Read the evidence, and accept the output if it is good enough.",
};

/** `streakIds` are the attempts of an open run that have spent its patience, if that is why the output is held. */
export function escalateHeldOutput(
  decision: Decision,
  stepId: string,
  report: CheckReport,
  streakIds?: string[],
): void {
  const { run } = decision;
  const step = get(run, "steps", stepId);
  const { call } = prepareCall(run, step);
  const [verdict] = report.steps;
  const often = streakIds ? ` ${count(streakIds.length, "call")} in a row gave nothing of use.` : "";
  openEscalation(decision, {
    reason: streakIds ? "RETRY_BUDGET_EXHAUSTED" : "PARTIAL_FAILURE",
    stepId,
    holdAs: "held",
    call,
    history: getAll(run, "attempts", streakIds ?? step.attempt_ids.slice(-1)),
    problem: verdict?.degradation_details?.gap,
    cause: verdict?.failure_mode,
    document: report,
    actions: ["accept", "retry", "skip", "provide_output", "reject", "abort"],
    advice: {
      blocking_issue: `${call.tool} reported success, but ${finding(verdict)}${often}`,
      recommended_human_action: ADVICE[verdict?.recommended_action ?? "escalate"],
    },
  });
}

/** Findings on outputs that later steps may already have used. `report.steps` has just those. */
export function escalateFindings(decision: Decision, report: CheckReport): void {
  const { run } = decision;
  const [first] = report.steps;
  const step = get(run, "steps", first?.step_id ?? "");
  const others = report.steps.length > 1 ? ` ${count(report.steps.length - 1, "more step")} came into doubt too.` : "";
  openEscalation(decision, {
    reason: "PARTIAL_FAILURE",
    stepId: step.definition.id,
    call: prepareCall(run, step).call,
    history: getAll(run, "attempts", step.attempt_ids.slice(-1)),
    problem: first?.degradation_details?.gap,
    cause: first?.failure_mode,
    document: report,
    actions: run.head.ended ? ["accept"] : ["accept", "abort"],
    advice: {
      blocking_issue: `${first?.step_name} reported success, but ${finding(first)}${others}`,
      recommended_human_action: run.head.ended
        ? "The run has ended. Put right what was built on this output, and accept to close this."
        : "Redo the step through a patch, which also redoes what used its output, or accept it.",
    },
  });
}

function finding(verdict: StepVerdict | undefined): string {
  const gap = clip(verdict?.degradation_details?.gap ?? "Nothing shows that it did its job", 300).replace(/\.$/, "");
  return `${verdict?.status === "unknown" ? "its output could not be judged" : "its output is in doubt"}: ${gap}.`;
}
