import { mayReview } from "../actor";
import { closeEscalation } from "../escalation/close";
import { Refusal } from "../refusal";
import type { Decision } from "../run/decision";
import { get } from "../run/lookup";
import { dropPatch } from "./drop";
import { isOpenPatch, type Patch } from "./patch";
import { approveAndApply } from "./propose";
import { stillHolds } from "./staleness";

export interface Approval {
  digest: string;
  note: string | null;
}

/** Applies the patch. If validating it again shows that it has gone stale, that is recorded instead. */
export function approvePatch(decision: Decision, id: string, approval: Approval): void {
  const { actor } = decision;
  const patch = undecidedPatch(decision, id);
  if (patch.status === "stale") throw staleRefusal(patch);
  if (patch.status !== "proposed" || !patch.assessment) {
    throw new Refusal("conflict", "patch_not_proposed", `The patch is ${patch.status}, with nothing to approve yet`);
  }
  if (patch.assessment.requires_human_review) {
    if (!mayReview(actor)) throw new Refusal("forbidden", "reviewer_required", patch.assessment.review_rationale);
    if (decision.circumstances.policy.two_person_rule && patch.authors.some((author) => author.id === actor.id)) {
      const message = "You are an author of this high-risk patch, so another reviewer must approve it";
      throw new Refusal("forbidden", "two_person_rule", message);
    }
  }
  if (approval.digest !== patch.assessment.digest) {
    throw new Refusal("conflict", "stale_digest", "The patch is no longer the one with this digest. Read it again");
  }
  const valid = stillHolds(decision, patch);
  if (valid) approveAndApply(decision, id, valid, approval.note);
}

export function staleRefusal(patch: Pick<Patch, "problem">): Refusal {
  return new Refusal("conflict", "stale_digest", `${patch.problem}. Refresh or refine the patch, and read it again`);
}

export function rejectPatch(decision: Decision, id: string, note: string | null): void {
  const patch = undecidedPatch(decision, id);
  dropPatch(decision, patch, note, decision.actor);
  closeFailure(decision, patch, "reject");
}

export function undecidedPatch({ run }: Decision, id: string): Patch {
  const patch = get(run, "patches", id);
  if (isOpenPatch(patch)) return patch;
  const by = patch.decision ? ` by ${patch.decision.by.name}` : "";
  throw new Refusal("conflict", "patch_closed", `The patch was already ${patch.status}${by}`);
}

/** Resolves the patch's PATCH_FAILED escalation, if it has an open one. */
export function closeFailure(decision: Decision, patch: Patch, action: "retry" | "reject"): void {
  if (patch.origin !== "override" || patch.escalation_id === null) return;
  const escalation = get(decision.run, "escalations", patch.escalation_id);
  if (!escalation.resolution) closeEscalation(decision, escalation, { action, by: decision.actor, patchId: patch.id });
}
