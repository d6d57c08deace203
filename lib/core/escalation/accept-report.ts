import type { Decision } from "../run/decision";
import { get } from "../run/lookup";
import { aboutEscalation } from "./close";
import type { Judgement } from "./escalation";
import { atLeast } from "./urgency";

/** Puts the model's judgement in place of the template's, unless a person has already decided on the template. */
export function acceptReport(decision: Decision, id: string, judgement: Judgement): void {
  const escalation = get(decision.run, "escalations", id);
  if (escalation.resolution || escalation.source === "model") return;
  const data = { ...aboutEscalation(escalation), urgency: atLeast(judgement.urgency, escalation.urgency) };
  decision.conclude({ type: "escalation.reported", data, content: { judgement } });
}
