import { mayDecide, mayReview, type Actor } from "@/lib/core/actor";
import { useMe } from "../api/me";
import { approvalBar } from "../queue/actions";
import { NO_FILTERS, type Filters } from "../queue/filters";
import { OPEN_ESCALATIONS, useQueueItems, useReviewItems, type Item, type Items } from "../queue/items";

const GROUPS = ["For you to review", "Waiting for another reviewer", "Waiting for a reviewer", "Snoozed"] as const;
const GATED = { ...NO_FILTERS, status: OPEN_ESCALATIONS, reason: "APPROVAL_REQUIRED" };

/** All that not just any operator may approve. What this person may approve comes first, and the overdue first of that. */
export function useReviewQueue({ q, queue }: Filters = NO_FILTERS): Items {
  const { actor } = useMe();
  const highRisk = useReviewItems({ ...NO_FILTERS, q, queue });
  // Policy may name the approvers of a call that is not high risk, and the API has no filter for those.
  const gated = useQueueItems({ ...GATED, q, queue });
  const named = gated.items?.filter(({ escalation }) => escalation?.gate?.people && !escalation.needs_reviewer);
  const rank = ({ group, routing }: Item): number =>
    2 * GROUPS.findIndex((each) => each === group) + Number(!routing?.overdue);
  const items = highRisk.items && named && [...highRisk.items, ...named].map((item) => placed(item, actor));
  const lists = [highRisk, gated];
  return {
    items: items?.sort((a, b) => rank(a) - rank(b)),
    error: highRisk.error ?? gated.error,
    outdated: lists.some((list) => list.outdated),
    hasMore: lists.some((list) => list.hasMore),
    loadingMore: lists.some((list) => list.loadingMore),
    loadMore: () => lists.forEach((list) => list.loadMore()),
    refetch: () => lists.forEach((list) => list.refetch()),
  };
}

function placed(item: Item, actor: Actor): Item {
  const { escalation } = item;
  if (Date.parse(escalation?.snoozed_until ?? "") > Date.now()) return { ...item, mayApprove: false, group: GROUPS[3] };
  const mayApprove = escalation ? mayDecide(actor) && approvalBar(escalation, actor) === null : item.mayApprove;
  return { ...item, mayApprove, group: mayApprove ? GROUPS[0] : mayReview(actor) ? GROUPS[1] : GROUPS[2] };
}
