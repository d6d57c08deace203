import type { Page } from "@/lib/contract/common";
import type { EscalationView } from "@/lib/contract/escalations";
import type { PatchSummary } from "@/lib/contract/patches";
import { mayReview } from "@/lib/core/actor";
import { useMe } from "../api/me";
import { useList, type List } from "../api/queries";
import { whyNotApprove } from "../patch/approval";
import { patchTitle } from "../patch/patch-body";
import { PATCH_STATUS, REASON, RISK, URGENCY } from "../ui/looks";
import type { Look } from "../ui/tone";

const PAGE = 100;
const OPEN_ESCALATIONS = "open,claimed";
const OPEN_PATCHES = "drafting,needs_clarification,proposed,failed,stale";

/** A row of a queue. */
export interface Item {
  kind: "escalation" | "patch";
  id: string;
  group: string;
  /** The run and step. Items that share it are settled together. */
  subject: string;
  title: string;
  goal: string;
  state: string;
  look: Look;
  since: string;
  person: string | undefined;
  mayApprove?: boolean;
}

export interface Items extends Omit<List<Page<unknown>>, "data" | "pages"> {
  items: Item[] | undefined;
}

export interface QueueFilters {
  q: string;
  reason: string;
  urgency: string;
  status: string;
}

export function useQueueItems(filters: QueueFilters = { q: "", reason: "", urgency: "", status: "" }): Items {
  const { q, reason, urgency, status } = filters;
  const escalations = useList<Page<EscalationView>>("/escalations", {
    q,
    reason,
    urgency,
    status: status || OPEN_ESCALATIONS,
    limit: PAGE,
  });
  const patches = useOpenPatches();
  const matches = (item: Item): boolean =>
    !reason && !urgency && !status && `${item.title} ${item.goal}`.toLowerCase().includes(q.toLowerCase());
  const items = escalations.data &&
    patches.data && [...escalations.data.map(fromEscalation), ...patches.data.map(fromPatch).filter(matches)];
  return together(items, [escalations, patches]);
}

/** High-risk patches, backtracks and gated steps, with those that this person may approve first. */
export function useReviewItems(): Items {
  const me = useMe();
  const gates = useList<Page<EscalationView>>("/escalations", {
    status: OPEN_ESCALATIONS,
    reason: "APPROVAL_REQUIRED,DEAD_END",
    needs_reviewer: true,
    limit: PAGE,
  });
  const patches = useOpenPatches();
  const placed = (item: Item, mayApprove: boolean): Item => ({
    ...item,
    mayApprove,
    group: mayApprove
      ? "For you to review"
      : mayReview(me.actor)
        ? "Waiting for another reviewer"
        : "Waiting for a reviewer",
  });
  const items =
    gates.data &&
    patches.data &&
    [
      ...patches.data
        .filter((patch) => patch.requires_human_review && (patch.status === "proposed" || patch.status === "stale"))
        .map((patch) => placed(fromPatch(patch), whyNotApprove(patch, me) === null)),
      ...gates.data.map((gate) => placed(fromEscalation(gate), mayReview(me.actor))),
    ].sort((a, b) => Number(b.mayApprove) - Number(a.mayApprove));
  return together(items, [gates, patches]);
}

/** A backtrack is left out, because its dead end stands for it. */
function useOpenPatches(): List<Page<PatchSummary>> {
  const list = useList<Page<PatchSummary>>("/patches", { status: OPEN_PATCHES, limit: PAGE });
  return { ...list, data: list.data?.filter(({ origin }) => origin !== "backtrack") };
}

function together(items: Item[] | undefined, lists: List<Page<unknown>>[]): Items {
  return {
    items,
    error: lists.find((list) => list.error)?.error ?? null,
    outdated: lists.some((list) => list.outdated),
    hasMore: lists.some((list) => list.hasMore),
    loadingMore: lists.some((list) => list.loadingMore),
    loadMore: () => lists.filter((list) => list.hasMore).forEach((list) => list.loadMore()),
    refetch: () => lists.forEach((list) => list.refetch()),
  };
}

export function escalationTitle({ question, step_title, report, reason }: EscalationView): string {
  return question ?? step_title ?? report.action_name ?? REASON[reason];
}

function fromEscalation(escalation: EscalationView): Item {
  const urgency = URGENCY[escalation.urgency];
  return {
    kind: "escalation",
    id: escalation.id,
    group: "Escalations",
    subject: `${escalation.run_id} ${escalation.step_id}`,
    title: escalationTitle(escalation),
    goal: escalation.report.original_goal,
    state: `${REASON[escalation.reason]} · ${urgency.label}`,
    look: urgency,
    since: escalation.created_at,
    person: (escalation.resolution?.by ?? escalation.claimed_by)?.name,
  };
}

function fromPatch(patch: PatchSummary): Item {
  const look = patch.status === "proposed" && patch.risk ? RISK[patch.risk] : PATCH_STATUS[patch.status];
  return {
    kind: "patch",
    id: patch.id,
    group: "Open patches",
    subject: `${patch.run_id} ${patch.step_id}`,
    title: patchTitle(patch),
    goal: patch.goal,
    state: patch.status === "proposed" ? `Proposed · ${look.label}` : look.label,
    look,
    since: patch.created_at,
    person: patch.authors[0]?.name,
  };
}
