import type { Me } from "@/lib/contract/access";
import type { PatchSummary } from "@/lib/contract/patches";
import { mayDecide, mayReview } from "@/lib/core/actor";

export function isOpen(patch: Pick<PatchSummary, "status">): boolean {
  return patch.status !== "applied" && patch.status !== "rejected";
}

export function isAuthor(patch: Pick<PatchSummary, "authors">, me: Me): boolean {
  return patch.authors.some((author) => author.id === me.actor.id);
}

/** Why this person may not approve the patch, or null if they may. The server decides; this only explains. */
export function whyNotApprove(patch: Pick<PatchSummary, "authors" | "requires_human_review">, me: Me): string | null {
  if (!mayDecide(me.actor)) return "Your role can read, but not decide.";
  if (!patch.requires_human_review) return null;
  if (!mayReview(me.actor)) return "It is high risk, so an operator cannot approve it.";
  if (me.policy.two_person_rule && isAuthor(patch, me))
    return "It is high risk and you are one of its authors, so a second person must approve it.";
  return null;
}
