import { checkStep, needsReview } from "../check/check-step";
import { isFinding, type StepVerdict } from "../check/report";
import { escalateHeldOutput } from "../escalation/open-held-output";
import type { Json } from "../json";
import type { Decision } from "../run/decision";
import { find, get } from "../run/lookup";
import { stuckStreak } from "../run/retry-rule";
import type { Step } from "../run/state";
import { talliesOf } from "../run/tallies";
import { clip } from "../text";
import { checkedStep } from "./checked-run";
import { reportOnHeld } from "./held-report";

/** The rules' verdict on an output that has just come in. Null if there is nothing to say, as for most outputs. */
export function verdictOn(
  decision: Decision,
  step: Step,
  result: { output: Json; effects: string[] },
): StepVerdict | null {
  const subject = checkedStep(decision.run, { ...step, ...result, status: "succeeded" });
  const verdict = checkStep(subject, decision.circumstances.policy.checks);
  return isFinding(verdict) || verdict.success_criteria !== "none" ? verdict : null;
}

/** Lets a step that is `checking` through, holds it for a person, or leaves it for the model to judge. */
export function gate(decision: Decision, stepId: string, verdict: StepVerdict, mayAskModel: boolean): void {
  const { run } = decision;
  const step = get(run, "steps", stepId);
  const subject = checkedStep(run, step);
  const attempt_id = step.attempt_ids.at(-1) ?? "";
  // An agent that plans for itself can often make do with, or without, what it read.
  const warns = run.head.open && subject.tool.effect === "read" && isFinding(verdict);
  const failures = talliesOf(run, step).map(([, tally]) => [...tally.failure_ids, attempt_id]);
  const streak = warns ? stuckStreak(failures) : undefined;
  const holds = warns ? streak !== undefined : needsReview(verdict, subject, run.brief.risk_level);
  const waitsForModel = mayAskModel && !warns && verdict.success_criteria === "not_judged";
  const then = holds ? "held" : waitsForModel ? "checking" : "succeeded";
  const report = holds ? reportOnHeld(run, verdict) : undefined;

  const { status, failure_mode, source } = verdict;
  const { version: policy_version } = decision.circumstances.policy;
  decision.conclude({
    type: "check.gated",
    data: {
      step_id: stepId,
      tool: subject.tool.name,
      attempt_id,
      status,
      failure_mode,
      source,
      then,
      counts_as_failure: warns,
      policy_version,
    },
    content: { verdict: report?.steps[0] ?? verdict },
  });
  if (run.head.ended) return;
  if (warns)
    decision.conclude({
      type: "run.guided",
      data: { step_id: stepId, warning: true },
      content: { text: warningOf(verdict) },
    });
  if (report) escalateHeldOutput(decision, stepId, report, streak);
}

/** Takes the model's verdict, unless the step has moved on while the model was asked. */
export function acceptVerdict(decision: Decision, attemptId: string, verdict: StepVerdict): void {
  const step = find(decision.run, "steps", verdict.step_id);
  if (step?.status === "checking" && step.attempt_ids.at(-1) === attemptId)
    gate(decision, verdict.step_id, verdict, false);
}

export function warningOf({ step_name, degradation_details: details }: StepVerdict): string {
  const found = details ? ` ${clip(details.gap, 300)}. Expected: ${clip(details.expected, 200)}.` : "";
  return `Warning: the result of ${step_name} may be of no use.${found} Do not build on it unchecked.`.replaceAll(
    "..",
    ".",
  );
}
