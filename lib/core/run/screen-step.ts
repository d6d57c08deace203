import { escalateApproval, escalateUnrunnable } from "../escalation/open";
import type { Decision } from "./decision";
import type { PreparedCall } from "./prepare-call";
import type { Step } from "./state";

/** Whether a ready step may be handed out. If it may not, a person is called. */
export function screenStep(decision: Decision, step: Step, prepared: PreparedCall): boolean {
  if (prepared.problems.length > 0) escalateUnrunnable(decision, step, prepared);
  else if (prepared.awaitsApproval) escalateApproval(decision, step, prepared);
  else return true;
  return false;
}
