import { invalid, Refusal, type Fault } from "../refusal";
import type { Decision } from "../run/decision";
import { get } from "../run/lookup";
import type { Run } from "../run/state";
import type { Operation } from "./operation";
import type { Assessment } from "./patch";
import { apply, openPatch, propose, validOrRefused } from "./propose";
import { approvalsRemoved, makesAnotherCall } from "./risk";

/** An agent's own change to steps not yet run. It waits for a person only where it would get round one. */
export function revisePlan(decision: Decision, operations: Operation[], maxSteps: number): void {
  const { run } = decision;
  decision.refuseIfEnded();
  if (run.head.open) throw new Refusal("conflict", "open_run", "An open run has no plan to revise. Make the next call");
  const forbidden = forbiddenOperations(operations);
  if (forbidden.length > 0) throw invalid("invalid_patch", forbidden);
  const valid = validOrRefused(run, operations, "revision", maxSteps);
  const { diff } = valid.assessment;
  const started = alreadyRun(run, diff);
  if (started.length > 0) throw invalid("invalid_patch", started);
  if (run.head.held || diff.steps.some(({ step_id }) => run.steps.get(step_id)?.holds.length)) {
    throw new Refusal("conflict", "run_held", "A person is deciding about these steps. Revise them afterwards");
  }

  const needsPerson = approvalsRemoved(run, diff.steps, true).length > 0 || undoesDecision(run, diff);
  if (!needsPerson) {
    valid.assessment.requires_human_review = false;
    valid.assessment.review_rationale = "The agent changed only steps not yet run, and nothing that a person decided.";
  }
  // The agent wrote these operations, and no person did.
  const patchId = openPatch(decision, { origin: "revision", source: "model" });
  propose(decision, patchId, valid, { operations, source: "model" });
  if (!needsPerson) apply(decision, patchId, valid);
}

function forbiddenOperations(operations: readonly Operation[]): Fault[] {
  return operations.flatMap(({ operation, target_step_id: step_id }, index) => {
    if (!["RETRY", "ACCEPT", "SET_OUTPUT", "GUIDE"].includes(operation)) return [];
    const message = `${operation} is a person's decision, and no part of a revision`;
    return [{ code: "operation_not_allowed", path: `/operations/${index}`, message, step_id }];
  });
}

function alreadyRun(run: Run, diff: Assessment["diff"]): Fault[] {
  return diff.steps.flatMap(({ step_id, status_before }) => {
    if (status_before === null || get(run, "steps", step_id).attempt_ids.length === 0) return [];
    const code = status_before === "succeeded" ? "completed_step_changed" : "step_already_run";
    return [
      { code, path: "/operations", message: `Step "${step_id}" has run, so only a person can change it`, step_id },
    ];
  });
}

/** The goal and the constraints are taken to be a person's, whoever sent them. */
function undoesDecision(run: Run, diff: Assessment["diff"]): boolean {
  const vetoed = new Set<string | undefined>(run.brief.vetoed_tools);
  const overrules = diff.steps.some((change) => {
    if (change.change !== "affected" && run.steps.get(change.step_id)?.by_person) return true;
    return makesAnotherCall(change) && vetoed.has(change.after?.tool);
  });
  return overrules || diff.goal !== null || diff.constraints !== null;
}
