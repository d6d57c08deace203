import { riskOfEffect, riskRank, type Effect, type Risk } from "../plan/tool";
import { urgencySchema, type Urgency } from "./escalation";

/** The least urgency for an effect in a run of a risk level: the greater of the two, and CRITICAL if both are high. */
export function urgencyFloor(effect: Effect, riskLevel: Risk): Urgency {
  const ranks = [riskRank(riskOfEffect(effect)), riskRank(riskLevel)];
  if (ranks.every((rank) => rank === riskRank("high"))) return "CRITICAL";
  return urgencySchema.options[Math.max(...ranks)] ?? "CRITICAL";
}

export function atLeast(urgency: Urgency, floor: Urgency): Urgency {
  return urgencySchema.options.indexOf(urgency) < urgencySchema.options.indexOf(floor) ? floor : urgency;
}

export function urgencyOfRisk(risk: Risk): Urgency {
  return urgencyFloor("read", risk);
}

/** The next urgency up, if there is one. */
export function raised(urgency: Urgency): Urgency {
  return urgencySchema.options[urgencySchema.options.indexOf(urgency) + 1] ?? urgency;
}
