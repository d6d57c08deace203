import { SYSTEM } from "../actor";
import { needsReview } from "../check/check-step";
import type { CheckReport, StepVerdict } from "../check/report";
import { closeEscalation } from "../escalation/close";
import type { Escalation } from "../escalation/escalation";
import { escalateFindings } from "../escalation/open-held-output";
import type { Decision } from "../run/decision";
import { getAll, needPlan } from "../run/lookup";
import { toolNamed, type Run } from "../run/state";

/** Records a check of the whole run, and calls a person about findings that nobody has seen. */
export function recordCheck(decision: Decision, report: CheckReport): void {
  const { run } = decision;
  needPlan(run);
  const { overall_status, requires_human_review, source } = report;
  const { version: policy_version } = decision.circumstances.policy;
  decision.emit({
    type: "check.reported",
    data: { overall_status, requires_human_review, source, policy_version },
    content: { report },
  });
  if (run.brief.imported) return;

  const unseen = report.steps.filter((verdict) => isUnseen(run, verdict));
  const idsOf = (verdicts: StepVerdict[] = []): string => verdicts.map(({ step_id }) => step_id).join("\n");
  const [earlier] = openFindings(run);
  if (earlier && idsOf(earlier.report.steps) === idsOf(unseen)) return;
  if (earlier)
    closeEscalation(decision, earlier, { action: "settled", by: SYSTEM, note: "The run was checked again." });
  if (unseen.length > 0) escalateFindings(decision, { ...report, steps: unseen });
}

/** A held step has its own escalation, and an output that a person accepted or supplied has been seen. */
function isUnseen(run: Run, verdict: StepVerdict): boolean {
  const step = run.steps.get(verdict.step_id);
  if (step?.status !== "succeeded" || step.vouched) return false;
  return needsReview(verdict, { tool: toolNamed(run, step.definition.tool ?? "") }, run.brief.risk_level);
}

/** The open escalation of an earlier check of the whole run, if there is one. */
export function openFindings(run: Run): Escalation[] {
  const ids = run.head.run_escalations.filter(({ reason }) => reason === "PARTIAL_FAILURE").map(({ id }) => id);
  return getAll(run, "escalations", ids).filter(({ report }) => report.steps !== undefined);
}
