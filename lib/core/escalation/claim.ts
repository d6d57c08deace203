import { mayReview, type Actor } from "../actor";
import { Refusal } from "../refusal";
import type { Decision } from "../run/decision";
import { get } from "../run/lookup";
import { aboutEscalation } from "./close";
import type { Escalation } from "./escalation";

export function claimEscalation(decision: Decision, id: string): void {
  const escalation = availableEscalation(decision, id);
  if (!escalation.claimed_by) decision.emit({ type: "escalation.claimed", data: aboutEscalation(escalation) });
}

/** A reviewer may release anyone's claim, so that an item is never stuck with someone who has left. */
export function releaseEscalation(decision: Decision, id: string): void {
  const escalation = mayReview(decision.actor) ? unresolved(decision, id) : availableEscalation(decision, id);
  if (escalation.claimed_by) decision.emit({ type: "escalation.released", data: aboutEscalation(escalation) });
}

/** The escalation, if it is the actor's to decide. */
export function availableEscalation({ run, actor }: Decision, id: string): Escalation {
  const escalation = get(run, "escalations", id);
  refuseUnavailable(escalation, actor);
  return escalation;
}

export function unresolved({ run }: Decision, id: string): Escalation {
  const escalation = get(run, "escalations", id);
  refuseResolved(escalation);
  return escalation;
}

export function refuseUnavailable(escalation: Escalation, actor: Actor): void {
  refuseResolved(escalation);
  const { claimed_by: holder } = escalation;
  if (holder && holder.id !== actor.id) {
    throw new Refusal("conflict", "already_claimed", `${holder.name} has claimed this escalation`);
  }
}

function refuseResolved({ resolution, expired }: Escalation): void {
  if (!resolution) return;
  const { by, action, at } = resolution;
  const message = expired
    ? `Its deadline passed first: at ${at}, ${action === "abort" ? "the run was aborted" : "it expired"}`
    : `${by.name} resolved this at ${at}: ${action.replace("_", " ")}`;
  throw new Refusal("conflict", "already_resolved", message);
}
