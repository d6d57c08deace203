import { SYSTEM } from "../actor";
import { closeEscalation } from "../escalation/close";
import { escalateDeadEnd } from "../escalation/open-dead-end";
import type { Source } from "../model-try";
import { apply, openPatch, propose } from "../patch/propose";
import { invalid, Refusal } from "../refusal";
import type { Decision } from "../run/decision";
import { interrupt } from "../run/lifecycle";
import { find, get, notFound } from "../run/lookup";
import { prepareCall } from "../run/prepare-call";
import { hasOutput, isOffBranch, toolNamed, type Run } from "../run/state";
import { listOf } from "../text";
import { needForPerson } from "./need-for-person";
import { planRoute } from "./plan-route";
import type { Recovery, RouteDraft } from "./recovery";
import { routeByRules } from "./route-by-rules";

export function recoveryIn({ brief }: Pick<Run, "brief">, id: string): Recovery {
  const recovery = brief.backtracks.find((past) => past.id === id);
  if (!recovery) throw notFound("backtrack", id);
  return recovery;
}

export function isUnresolved({ status }: Recovery): boolean {
  return status === "deciding" || status === "escalated";
}

/** The agent says that it has no action left at a step. Saying so again, while that is dealt with, changes nothing. */
export function reportDeadEnd(decision: Decision, stepId: string, reason: string): void {
  const { run } = decision;
  decision.refuseIfEnded();
  const step = find(run, "steps", stepId);
  if (!step) {
    throw invalid("unknown_step", [
      { code: "unknown_step", path: "/step_id", message: `"${stepId}" is not a step`, step_id: stepId },
    ]);
  }
  if (run.brief.backtracks.some((past) => past.step_id === stepId && isUnresolved(past))) return;
  const escalation = step.escalation_id === null ? undefined : get(run, "escalations", step.escalation_id);
  if (isOffBranch(step.status) || step.status === "skipped") {
    throw new Refusal("conflict", "step_not_live", `Step "${stepId}" is ${step.status}, so the run is not there`);
  }
  // The agent cannot take a question about a side effect out of a person's hands.
  if (
    step.superseded ||
    (escalation && (step.outcome_unknown || escalation.claimed_by || escalation.patch_id !== null))
  ) {
    throw new Refusal("conflict", "step_with_person", `A person is deciding about step "${stepId}"`);
  }
  if (!run.head.open) {
    if (escalation)
      closeEscalation(decision, escalation, { action: "settled", by: SYSTEM, note: "The agent gave the step up." });
    if (step.status === "running") interrupt(decision, [step]);
  }
  meetDeadEnd(decision, stepId, "agent", reason);
}

/** Starts a recovery. The run hands nothing out until it is decided: at once by the rules, or later by the model. */
export function meetDeadEnd(decision: Decision, stepId: string, trigger: Recovery["trigger"], reason: string): void {
  const { run, circumstances } = decision;
  const step = get(run, "steps", stepId);
  const { tool } = step.definition;
  const recovery_id = decision.nextId("rec");
  const failed_call = tool === undefined ? null : { tool, args: prepareCall(run, step).call.args };
  const cutShort = step.status === "running" && !toolNamed(run, tool ?? "").idempotent;
  const data = {
    recovery_id,
    step_id: stepId,
    tool: tool ?? null,
    trigger,
    source: circumstances.hasModel ? ("model" as const) : ("rules" as const),
    step_status: run.head.open ? null : hasOutput(step) ? ("held" as const) : ("failed" as const),
    outcome_known: !cutShort && !step.outcome_unknown,
  };
  decision.emit(
    { type: "dead_end.met", data, content: { reason, failed_call } },
    trigger === "agent" ? decision.actor : SYSTEM,
  );
  if (circumstances.hasModel) return;
  acceptRoute(decision, recovery_id, { route: routeByRules(run, recoveryIn(run, recovery_id)) }, "rules");
}

/** Takes the route by itself if it may, and otherwise puts it, or the lack of one, to a person. */
export function acceptRoute(decision: Decision, id: string, draft: RouteDraft, source: Source): void {
  const { run } = decision;
  const recovery = recoveryIn(run, id);
  if (recovery.status !== "deciding") return;
  const planned = "route" in draft ? planRoute(run, recovery, draft.route) : undefined;
  const route = planned && "decided" in planned ? planned : undefined;
  const problem =
    "problem" in draft
      ? draft.problem
      : planned && "faults" in planned && listOf(planned.faults.map((found) => found.message));
  const reasons = route ? needForPerson(run, route) : [`no valid way on was found: ${problem}`];
  const review_rationale = reasons.length === 0 ? null : `It needs a person, because ${listOf(reasons, 10)}.`;

  decision.conclude({
    type: "dead_end.decided",
    data: {
      recovery_id: id,
      step_id: recovery.step_id,
      source,
      target_step_id: route?.decided.backtrack_target_step_id ?? null,
      branch: route?.decided.alternative_branch_id ?? null,
      automatic: reasons.length === 0,
    },
    content: { ...route?.decided, review_rationale },
  });
  let patchId: string | undefined;
  if (route?.patch) {
    const { patch, decided } = route;
    if (reasons.length === 0) {
      patch.assessment.requires_human_review = false;
      patch.assessment.review_rationale = "The backtrack is within the run's budget, and gives up no side effect.";
    }
    patchId = openPatch(decision, { origin: "backtrack", source, step_id: recovery.step_id, recovery_id: id }, SYSTEM);
    const summary = decided.dead_end_detected
      ? `Go back to "${decided.backtrack_target_step_id}" and take "${decided.alternative_branch_id}".`
      : `Go on from "${recovery.step_id}" with ${decided.next_action?.tool_name}.`;
    propose(decision, patchId, patch, { operations: patch.operations, source, summary });
    if (reasons.length === 0) return apply(decision, patchId, patch);
  }
  escalateDeadEnd(decision, recoveryIn(run, id), patchId);
}
