import { reportFromVerdicts } from "../check/check-run";
import type { CheckReport, StepVerdict } from "../check/report";
import { getAll } from "../run/lookup";
import { isFinished, type Run, type Step } from "../run/state";
import { count } from "../text";
import { checkedStep } from "./checked-run";

/** The report on one held output. It loads only the steps that follow, so thousands can be held side by side. */
export function reportOnHeld(run: Run, verdict: StepVerdict): CheckReport {
  const affected = withFollowers(run, verdict.step_id);
  // Only the data flow is wanted of these, so their sources are not loaded to resolve their arguments.
  const whole = { ...run, part: null };
  const steps = affected.map((step) => checkedStep(whole, step));
  const verdicts = steps.map(({ id, name }): StepVerdict => {
    if (id === verdict.step_id) return verdict;
    return { ...verdict, step_id: id, step_name: name, status: "skipped", success_criteria: "none", source: "rules" };
  });
  const { goal, risk_level } = run.brief;
  const report = reportFromVerdicts({ workflow_id: run.head.id, goal, risk_level, steps }, verdicts);

  const { counts } = run.head;
  const othersFinished = counts.steps - counts.unfinished > affected.filter(({ status }) => isFinished(status)).length;
  const waiting = report.steps[0]?.downstream_impact.length ?? 0;
  return {
    ...report,
    ...(report.overall_status === "failure" && othersFinished && { overall_status: "partial_failure" }),
    steps: report.steps.slice(0, 1),
    summary: `The output of ${verdict.step_name} is held${waiting > 0 ? `, before ${count(waiting, "later step")} can use it` : ""}.`,
    requires_human_review: true,
  };
}

/** The step first. They are asked for a generation at a time, and not one by one. */
function withFollowers(run: Run, stepId: string): Step[] {
  const found = new Map<string, Step>();
  for (let ids = [stepId]; ids.length > 0;) {
    const generation = getAll(run, "steps", ids);
    for (const step of generation) found.set(step.definition.id, step);
    ids = [...new Set(generation.flatMap((step) => step.dependants))].filter((id) => !found.has(id));
  }
  return [...found.values()];
}
