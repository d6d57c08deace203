import { mayReview } from "../actor";
import type { Action, Escalation } from "../escalation/escalation";
import type { Decision } from "../run/decision";
import { get } from "../run/lookup";
import type { Operation } from "./operation";
import { approveAndApply, openPatch, propose, validOrRefused } from "./propose";

interface ActionRequest {
  escalation: Escalation;
  action: Action;
  operations: Operation[];
  note: string | null;
}

/** An escalation's action as a patch. The click is the approval, unless the risk rule calls for a reviewer. */
export function proposeAction(decision: Decision, { escalation, action, operations, note }: ActionRequest): void {
  const { run, actor } = decision;
  const { id: escalation_id, step_id } = escalation;
  const step = get(run, "steps", step_id ?? "");
  let valid = validOrRefused(run, operations, "action");
  const retriesKnownFailure = action === "retry" && step.status === "failed" && !step.outcome_unknown;
  const losesWork = valid.assessment.impact_assessment.invalidated_completed_steps.length > 0;
  if ((action === "reject" || retriesKnownFailure) && !losesWork) {
    const why = action === "reject" ? "Stopping" : "A retry after a known failure";
    const exempt = { requires_human_review: false, review_rationale: `${why} needs no reviewer.` };
    valid = { ...valid, assessment: { ...valid.assessment, ...exempt } };
  }
  const patchId = openPatch(decision, {
    origin: "action",
    source: "person",
    step_id,
    escalation_id,
    action,
    notes: note,
  });
  propose(decision, patchId, valid, { operations, source: "person" });
  if (!valid.assessment.requires_human_review || (mayReview(actor) && !decision.circumstances.policy.two_person_rule)) {
    approveAndApply(decision, patchId, valid, note);
  }
}
