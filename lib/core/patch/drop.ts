import { SYSTEM, type Actor } from "../actor";
import type { Decision } from "../run/decision";
import type { Patch } from "./patch";

/** Rejects an open patch, which ends its hold. */
export function dropPatch(decision: Decision, patch: Patch, note: string | null, by: Actor = SYSTEM): void {
  const data = { patch_id: patch.id, risk: patch.assessment?.risk ?? null };
  decision.emit({ type: "patch.rejected", data, content: { note } }, by);
}
