import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useId, useState } from "react";
import type { Page } from "@/lib/contract/common";
import type { EscalationView } from "@/lib/contract/escalations";
import type { Incident } from "@/lib/contract/incidents";
import { mayReview, type Actor } from "@/lib/core/actor";
import { useMe } from "../api/me";
import { get } from "../api/request";
import { useDraft } from "../ui/use-draft";
import { useSettled } from "../ui/use-settled";
import { paramsOf, useFilters } from "./filters";
import { OPEN_ESCALATIONS } from "./items";

/** The most that one bulk request takes. Importing the contract's constant would bring its schemas into the page. */
export const MOST_MEMBERS = 1000;

export interface Member {
  escalation: EscalationView;
  ticked: boolean;
  /** It arrived, or changed, after the incident was opened. */
  fresh: boolean;
  /** Why it is someone else's to decide. */
  aside: string | null;
}

export interface Members {
  /** Undefined while they load. */
  all: Member[] | undefined;
  chosen: EscalationView[];
  hasMore: boolean;
  /** How many there were when the incident was opened. */
  openedWith: number | undefined;
  tick: (escalations: EscalationView[], ticked: boolean) => void;
  /** Forgets which were left out. */
  reset: () => void;
  error: Error | null;
  refetch: () => unknown;
}

/** The escalations of an incident that pass the filters, and which of them a decision would cover. */
export function useMembers(incident: Incident): Members {
  const { actor } = useMe();
  const [filters] = useFilters();
  const params = { ...paramsOf(filters), fingerprint: incident.id, status: OPEN_ESCALATIONS, limit: MOST_MEMBERS };
  const query = useQuery({
    // The list can be large. It is fetched again for its own runs, and when the incident's figures show an arrival.
    queryKey: ["live", "/escalations", params, useId(), incident.count, incident.newest_at],
    queryFn: ({ signal }) => get<Page<EscalationView>>("/escalations", params, signal),
    meta: { ownRunsOnly: true },
    enabled: useSettled(),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  // A failed fetch under a new key has no data, and must not empty the screen.
  const [page, setPage] = useState(query.data);
  if (query.data && query.data !== page) setPage(query.data);

  const [seen, setSeen] = useState<ReadonlySet<string>>();
  if (page && !seen) setSeen(new Set(page.data.map(versionOf)));
  const [takenOver, setTakenOver] = useState<ReadonlySet<string>>(new Set());
  // Kept as a draft, so that it lasts while one escalation is decided alone.
  const [draft, setDraft] = useDraft(`${incident.id}/left-out`);
  const leftOut = new Set(draft.split(" ").filter(Boolean));

  const all =
    seen &&
    page?.data.map((escalation) => {
      const fresh = !seen.has(versionOf(escalation));
      const aside = whyAside(escalation, actor);
      const ticked = !fresh && !leftOut.has(escalation.id) && (aside === null || takenOver.has(escalation.id));
      return { escalation, fresh, aside, ticked };
    });

  function tick(escalations: EscalationView[], ticked: boolean): void {
    const ids = new Set(escalations.map(({ id }) => id));
    setDraft([...new Set([...leftOut, ...ids])].filter((id) => !ticked || !ids.has(id)).join(" "));
    if (!ticked) return;
    setSeen(new Set([...(seen ?? []), ...escalations.map(versionOf)]));
    setTakenOver(new Set([...takenOver, ...escalations.filter((each) => whyAside(each, actor)).map(({ id }) => id)]));
  }

  return {
    all,
    chosen: all?.filter(({ ticked }) => ticked).map(({ escalation }) => escalation) ?? [],
    openedWith: seen?.size,
    hasMore: !!page?.next_cursor,
    tick,
    reset: () => setDraft(""),
    error: query.error,
    refetch: query.refetch,
  };
}

function versionOf({ id, digest }: EscalationView): string {
  return `${id} ${digest}`;
}

function whyAside(
  { claimed_by: holder, needs_reviewer, patch_id, reason }: EscalationView,
  actor: Actor,
): string | null {
  // An operator's claim does not bar the reviewer whom the item needs.
  const outranked = holder && needs_reviewer && mayReview(actor) && !mayReview(holder);
  if (holder && holder.id !== actor.id && !outranked) return `Claimed by ${holder.name}`;
  return patch_id !== null && reason !== "DEAD_END" && reason !== "PATCH_FAILED" ? "With a reviewer" : null;
}
