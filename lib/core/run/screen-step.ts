import { SYSTEM } from "../actor";
import { closeEscalation } from "../escalation/close";
import { escalateApproval, escalateUnrunnable } from "../escalation/open";
import { covers, requirementOf, type Requirement } from "../policy/approval-gate";
import type { StandingApproval } from "../policy/standing-approval";
import type { Decision } from "./decision";
import { get } from "./lookup";
import { isGated, prepareCall, type PreparedCall } from "./prepare-call";
import type { Step } from "./state";

type Clearance = { cleared: true; standing?: StandingApproval } | { cleared: false; requirement: Requirement | null };

/** Whether a ready step may be handed out. If it may not, a person is called. */
export function screenStep(decision: Decision, step: Step, prepared: PreparedCall): Clearance {
  if (prepared.problems.length > 0) {
    escalateUnrunnable(decision, step, prepared);
    return { cleared: false, requirement: null };
  }
  const clearance = clearanceOf(decision, step, prepared);
  if (!clearance.cleared) escalateApproval(decision, step, prepared, clearance.requirement);
  return clearance;
}

/** Closes a request for approval that a standing approval now covers, unless someone else is deciding it. */
export function releaseIfCovered(decision: Decision, escalationId: string): void {
  const { run, actor } = decision;
  const escalation = get(run, "escalations", escalationId);
  const { resolution, reason, step_id, claimed_by } = escalation;
  if (resolution || reason !== "APPROVAL_REQUIRED" || (claimed_by && claimed_by.id !== actor.id)) return;
  const step = get(run, "steps", step_id ?? "");
  const clearance = clearanceOf(decision, step, prepareCall(run, step));
  if (!clearance.cleared || !clearance.standing) return;
  const note = `A standing approval by ${clearance.standing.granted_by.name} covers it.`;
  closeEscalation(decision, escalation, { action: "settled", by: SYSTEM, note });
}

function clearanceOf({ run, circumstances, at }: Decision, step: Step, { call, digest }: PreparedCall): Clearance {
  if (step.approved_digest === digest) return { cleared: true };
  const requirement = requirementOf(circumstances.policy.approval_rules, run.brief, call);
  if (!requirement && !isGated(run, step.definition)) return { cleared: true };
  const standing = circumstances.standing?.find((approval) => covers(approval, run, call, requirement, at));
  return standing ? { cleared: true, standing } : { cleared: false, requirement };
}
