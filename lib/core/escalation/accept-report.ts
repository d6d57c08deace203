import { escalationItem, routeAfter } from "../policy/route-item";
import type { Decision } from "../run/decision";
import { get } from "../run/lookup";
import { aboutEscalation } from "./close";
import type { Judgement } from "./escalation";
import { atLeast } from "./urgency";

/** Puts the model's judgement in place of the template's, unless a person has already decided on the template. */
export function acceptReport(decision: Decision, id: string, judgement: Judgement): void {
  const escalation = get(decision.run, "escalations", id);
  if (escalation.resolution || escalation.source === "model") return;
  const about = aboutEscalation(escalation);
  const urgency = atLeast(judgement.urgency, escalation.urgency);
  decision.conclude({ type: "escalation.reported", data: { ...about, urgency }, content: { judgement } });
  if (urgency === escalation.urgency) return;

  const route = routeAfter(decision, escalationItem(escalation), escalation, urgency);
  // A model's judgement never puts a deadline off.
  const { deadline: before } = escalation;
  const deadline = before && !(route.deadline && route.deadline.at < before.at) ? before : route.deadline;
  if (deadline === before && route.queue === escalation.queue) return;
  decision.conclude({ type: "escalation.routed", data: { ...about, ...route, deadline } });
}
