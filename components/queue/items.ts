import { CircleCheck } from "lucide-react";
import { useEffect, useEffectEvent, useMemo } from "react";
import type { Page } from "@/lib/contract/common";
import type { EscalationView } from "@/lib/contract/escalations";
import type { Incident, IncidentPage } from "@/lib/contract/incidents";
import type { PatchSummary } from "@/lib/contract/patches";
import type { Routing } from "@/lib/core/policy/routing";
import { count } from "@/lib/core/text";
import { useMe } from "../api/me";
import { useList, type List } from "../api/queries";
import { whyNotApprove } from "../patch/approval";
import { patchTitle } from "../patch/patch-body";
import { PATCH_STATUS, REASON, RISK, URGENCY } from "../ui/looks";
import type { Look } from "../ui/tone";
import { outcomeOf } from "./actions";
import { NO_FILTERS, paramsOf, passes, type Filters } from "./filters";

const PAGE = 100;
const INCIDENT_PAGE = 50;
export const OPEN_ESCALATIONS = "open,claimed";
const OPEN_PATCHES = "drafting,needs_clarification,proposed,failed,stale";

/** A row of a queue. */
export interface Item {
  kind: "escalation" | "incident" | "patch";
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
  routing?: Routing;
  /** What the list holds of it, from which its pane is drawn at once. */
  escalation?: EscalationView;
  /** Set where the row stands for a cause, even if that has one escalation. */
  incident?: Incident;
}

export interface Items extends Omit<List<Page<unknown>>, "data" | "pages"> {
  items: Item[] | undefined;
  total?: IncidentPage["total"];
}

/** Incidents, or single escalations where a status is asked for, and then open patches. */
export function useQueueItems(filters: Filters = NO_FILTERS): Items {
  const myId = useMe().actor.id;
  const escalations = useList<IncidentPage | Page<EscalationView>>(filters.status ? "/escalations" : "/incidents", {
    ...paramsOf(filters),
    order: filters.status === "resolved" ? "resolved" : undefined,
    limit: INCIDENT_PAGE,
  });
  const patches = useOpenPatches(filters);
  const rows = useMemo(
    () => escalations.data?.map((each) => ("lead" in each ? fromIncident(each) : fromEscalation(each))),
    [escalations.data],
  );
  const patchRows = patches.data?.filter((patch) => passes(patch, filters, myId)).map(fromPatch);
  const [page] = escalations.pages;
  return {
    ...together(rows && patchRows && [...rows, ...patchRows], [escalations, patches]),
    total: page && "total" in page ? page.total : undefined,
  };
}

/** High-risk patches, backtracks and gated steps. */
export function useReviewItems(filters: Filters): Items {
  const me = useMe();
  const gates = useList<Page<EscalationView>>("/escalations", {
    status: OPEN_ESCALATIONS,
    reason: "APPROVAL_REQUIRED,DEAD_END",
    needs_reviewer: true,
    q: filters.q,
    queue: filters.queue,
    limit: PAGE,
  });
  const patches = useOpenPatches(filters);
  const items = gates.data &&
    patches.data && [
      ...patches.data
        .filter((patch) => patch.requires_human_review && (patch.status === "proposed" || patch.status === "stale"))
        .filter((patch) => passes(patch, filters, me.actor.id))
        .map((patch) => ({ ...fromPatch(patch), mayApprove: whyNotApprove(patch, me) === null })),
      ...gates.data.map(fromEscalation),
    ];
  return together(items, [gates, patches]);
}

/** A backtrack is left out, because its dead end stands for it. */
export function useOpenPatches({ queue, q }: Filters = NO_FILTERS): List<Page<PatchSummary>> {
  const list = useList<Page<PatchSummary>>("/patches", { status: OPEN_PATCHES, queue, limit: PAGE });
  // The API does not search patches, so a search reads all that are open. A run has one at most.
  const readsOn = q !== "" && list.hasMore && !list.loadingMore && !list.error;
  const loadMore = useEffectEvent(list.loadMore);
  useEffect(() => {
    if (readsOn) loadMore();
  }, [readsOn, list.pages.length]);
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
  const { resolution } = escalation;
  const urgency = URGENCY[escalation.urgency];
  const outcome = resolution && outcomeOf(resolution.action, escalation);
  return {
    kind: "escalation",
    id: escalation.id,
    group: "Escalations",
    subject: `${escalation.run_id} ${escalation.step_id}`,
    title: escalationTitle(escalation),
    goal: escalation.report.original_goal,
    state: outcome ?? `${REASON[escalation.reason]} · ${urgency.label}`,
    look: outcome ? { label: outcome, tone: "neutral", icon: CircleCheck } : urgency,
    since: resolution?.at ?? escalation.created_at,
    person: (resolution?.by ?? escalation.claimed_by)?.name,
    routing: resolution ? undefined : escalation,
    escalation,
  };
}

/** A lone escalation is opened by its own id, so that an arrival never turns one decision into many. */
function fromIncident(incident: Incident): Item {
  const { lead, claimed, due_at } = incident;
  const item = { ...fromEscalation(lead), incident };
  if (incident.count === 1) return item;
  return {
    ...item,
    kind: "incident",
    id: incident.id,
    subject: incident.id,
    goal: lead.report.last_error ?? `${lead.report.action_name ?? lead.agent_name} in ${count(incident.runs, "run")}`,
    since: incident.oldest_at,
    person: claimed === 0 ? undefined : claimed === incident.count ? item.person : `${claimed} claimed`,
    routing: { ...lead, deadline: lead.deadline && due_at ? { ...lead.deadline, at: due_at } : null },
  };
}

/** Stays the same as a cause gains and loses escalations. */
export function rowKey(item: Item): string {
  return item.incident?.id ?? item.id;
}

function fromPatch(patch: PatchSummary): Item {
  const look = patch.status === "proposed" && patch.risk ? RISK[patch.risk] : PATCH_STATUS[patch.status];
  return {
    kind: "patch",
    id: patch.id,
    group: "Open patches",
    subject: `${patch.run_id} ${patch.step_id}`,
    // The summary of a repeated patch only names its operations.
    title: (patch.source === "person" && patch.instruction) || patchTitle(patch),
    goal: patch.goal,
    state: patch.status === "proposed" ? `Proposed · ${look.label}` : look.label,
    look,
    since: patch.created_at,
    person: patch.authors[0]?.name,
    routing: patch,
  };
}
