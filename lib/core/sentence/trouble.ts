import type { Step } from "../run/state";

/** The steps that wait for a person or, if none does, those between retries. */
export function stepsInTrouble(steps: readonly Step[]): Step[] {
  const escalated = steps.filter((step) => step.escalation_id !== null);
  return escalated.length > 0 ? escalated : steps.filter((step) => step.status === "pending" && step.error !== null);
}
