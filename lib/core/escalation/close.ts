import { SYSTEM, type Actor } from "../actor";
import type { Json } from "../json";
import { dropPatch } from "../patch/drop";
import type { Decision } from "../run/decision";
import type { RunEventShapes } from "../run/events";
import { get } from "../run/lookup";
import type { Escalation, Reason, Resolution } from "./escalation";

interface Closing {
  action: Resolution["action"];
  by: Actor;
  note?: string | null;
  patchId?: string;
  answer?: Json;
}

export function closeEscalation(decision: Decision, escalation: Escalation, closing: Closing): void {
  const { action, by, note = null, patchId = null, answer } = closing;
  withdrawAction(decision, escalation.id, "The escalation was resolved in another way.");
  const data = { ...aboutEscalation(escalation), action, digest: escalation.digest, patch_id: patchId };
  decision.emit({ type: "escalation.resolved", data, content: { note, ...(answer !== undefined && { answer }) } }, by);
}

/** Closes the escalations with this reason that hold no step, because their cause is gone. */
export function closeRunEscalations(decision: Decision, reason: Reason, note: string): void {
  for (const { id } of decision.run.head.run_escalations.filter((open) => open.reason === reason)) {
    closeEscalation(decision, get(decision.run, "escalations", id), { action: "settled", by: SYSTEM, note });
  }
}

/** Rejects an action or a backtrack on this escalation that still waits for approval. */
export function withdrawAction(decision: Decision, escalationId: string, note: string): void {
  const { run } = decision;
  const { patch_id } = get(run, "escalations", escalationId);
  if (patch_id === null || !run.head.open_patch_ids.includes(patch_id)) return;
  const patch = get(run, "patches", patch_id);
  if (patch.origin !== "override") dropPatch(decision, patch, note);
}

export function aboutEscalation(escalation: Escalation): RunEventShapes["escalation.claimed"]["data"] {
  const { id, step_id, call, reason } = escalation;
  return { escalation_id: id, step_id, tool: call?.tool ?? null, reason };
}
