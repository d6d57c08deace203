import { mayReview, type Actor } from "../actor";
import { Refusal } from "../refusal";
import type { Decision } from "../run/decision";
import { get } from "../run/lookup";
import { availableEscalation, unresolved } from "./claim";
import { aboutEscalation } from "./close";

const MOST_COMMENTS = 100;

export interface Assignment {
  assignee: Actor | null;
  queue: string | null;
  note: string | null;
}

/** Gives an escalation to a person, a queue or both. As with a release, only a reviewer may take it from another. */
export function assignEscalation(decision: Decision, id: string, { assignee, queue, note }: Assignment): void {
  const escalation = mayReview(decision.actor) ? unresolved(decision, id) : availableEscalation(decision, id);
  const { urgency, deadline, claimed_by } = escalation;
  const about = aboutEscalation(escalation);
  if (queue !== null && queue !== escalation.queue) {
    decision.emit({ type: "escalation.routed", data: { ...about, urgency, queue, deadline } });
    if (claimed_by && !assignee) decision.emit({ type: "escalation.released", data: about });
  }
  if (assignee && assignee.id !== claimed_by?.id) {
    decision.emit({ type: "escalation.assigned", data: { ...about, user_id: assignee.id }, content: { assignee } });
  }
  if (note?.trim()) commentOnEscalation(decision, id, note);
}

/** Its deadline still runs, and wakes it. */
export function snoozeEscalation(decision: Decision, id: string, until: string | null): void {
  const escalation = availableEscalation(decision, id);
  if (escalation.snoozed_until === until) return;
  decision.emit({ type: "escalation.snoozed", data: { ...aboutEscalation(escalation), until } });
}

/** Comments are for people. The agent is told only the note on a decision. */
export function commentOnEscalation(decision: Decision, id: string, text: string): void {
  const escalation = get(decision.run, "escalations", id);
  if (escalation.comments.length >= MOST_COMMENTS) {
    throw new Refusal("invalid", "too_many_comments", `An escalation takes at most ${MOST_COMMENTS} comments`);
  }
  decision.emit({ type: "escalation.commented", data: aboutEscalation(escalation), content: { text } });
}
