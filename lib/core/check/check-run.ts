import { clip, count, listOf } from "../text";
import { REPORTED_FAILURE } from "./built-in-modes";
import { DataFlow } from "./cascade";
import { checkStep, needsReview } from "./check-step";
import type { CheckedRun } from "./checked-step";
import type { CheckSettings } from "./failure-mode";
import { isFinding, type CheckReport, type StepVerdict } from "./report";

export function checkRun(run: CheckedRun, settings: CheckSettings): CheckReport {
  return reportFromVerdicts(
    run,
    run.steps.map((step) => checkStep(step, settings)),
  );
}

/** `verdicts` holds one for each step of the run, in the same order. */
export function reportFromVerdicts(run: CheckedRun, verdicts: readonly StepVerdict[]): CheckReport {
  const flow = new DataFlow(run.steps);
  const findings = verdicts.filter(isFinding);
  const faulty = findings.map(({ step_id }) => step_id);
  const spreads = flow.spreads(faulty);
  const affected = flow.below(faulty);
  const complete = [...spreads.values()].every((spread) => spread.complete);
  return {
    workflow_id: run.workflow_id,
    overall_status: overallStatus(verdicts, flow),
    steps: verdicts.map((verdict) => ({ ...verdict, downstream_impact: spreads.get(verdict.step_id)?.affected ?? [] })),
    cascading_failures: [...spreads]
      .filter(([id, spread]) => spread.affected.length > 0 && !affected.has(id))
      .map(([id, spread]) => ({ root_step_id: id, affected_steps: spread.affected, propagation_path: spread.path })),
    summary: summarise(verdicts, affected.size) + (complete ? "" : " The lists name only the nearest of them."),
    requires_human_review: run.steps.some((step, index) => {
      const verdict = verdicts[index];
      return !verdict || needsReview(verdict, step, run.risk_level);
    }),
    source: verdicts.some(({ source }) => source === "model") ? "model" : "rules",
  };
}

function overallStatus(verdicts: readonly StepVerdict[], flow: DataFlow): CheckReport["overall_status"] {
  const failed = verdicts.filter(({ status }) => status === "failure").map(({ step_id }) => step_id);
  if (failed.length === 0) return verdicts.some(isFinding) ? "degraded" : "success";
  const tainted = flow.below(failed);
  const delivered = ({ step_id, status }: StepVerdict): boolean =>
    status !== "failure" && status !== "skipped" && !tainted.has(step_id);
  return verdicts.some(delivered) ? "partial_failure" : "failure";
}

function summarise(verdicts: readonly StepVerdict[], affected: number): string {
  const findings = verdicts.filter(isFinding);
  const reported = findings.filter(({ failure_mode }) => failure_mode === REPORTED_FAILURE);
  const silent = findings.filter(({ failure_mode }) => failure_mode !== REPORTED_FAILURE);
  const unjudged = verdicts.filter(({ success_criteria }) => success_criteria === "not_judged");
  const group = (status: StepVerdict["status"]): StepVerdict[] => silent.filter((found) => found.status === status);
  const sentence = (label: string, steps: StepVerdict[]): string =>
    steps.length === 0 ? "" : `${label}: ${listOf(steps.map(({ step_name }) => clip(step_name, 60)))}.`;
  return [
    `Checked ${count(verdicts.length, "step")}${findings.length === 0 ? " and found no fault" : ""}.`,
    sentence("Failed silently", group("failure")),
    sentence("Degraded", group("degraded")),
    sentence("Reported a failure", reported),
    sentence("Outcome unknown", group("unknown")),
    sentence("Success criteria not judged", unjudged),
    affected === 0 ? "" : `${count(affected, "later step")} used an output that is in doubt.`,
  ]
    .filter(Boolean)
    .join(" ");
}
