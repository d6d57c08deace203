import { useSearchParams } from "next/navigation";
import { useEffect, useState } from "react";
import type { EscalationView } from "@/lib/contract/escalations";
import { sameJson } from "@/lib/core/json";
import { useLiveWhen } from "../api/queries";
import { useKeys } from "../ui/use-keys";
import { useUrlState } from "../ui/use-url-state";
import { select, type Selection } from "./item-link";
import { rowKey, type Item, type Items } from "./items";

const SIDE_BY_SIDE = "(min-width: 64rem)";
const KINDS = ["escalation", "incident", "patch"] as const;
const ROWS_AHEAD = 10;
/** Later than any time. */
const FOR_GOOD = "9999";

interface Selected {
  selection: Selection | undefined;
  /** The row that stands for the selection: for one escalation of many, that of its cause. */
  row: Item | undefined;
  next: Item | undefined;
  /** `alsoDecided` are the ids of other rows that the decision settled. */
  openNext: (alsoDecided?: string[]) => void;
}

/** Which item is open, in the list that `view` names. Only the person moves the selection: an arrival never does. */
export function useSelection(list: Items, view: string): Selected {
  const [url] = useUrlState(...KINDS);
  const items = list.items ?? [];
  // A decided row lingers until the list is fetched again. Its cause counts as new once it strikes again.
  const [decided, setDecided] = useState<ReadonlyMap<string, string>>(new Map());
  // What has left one view, by being snoozed for instance, belongs in another.
  const [decidedIn, setDecidedIn] = useState(view);
  if (decidedIn !== view) {
    setDecidedIn(view);
    setDecided(new Map());
  }

  // With nothing in the address, the first item is drawn at once, and the address follows.
  const kind = KINDS.find((each) => url[each]);
  const first =
    kind || list.outdated || !matchMedia(SIDE_BY_SIDE).matches
      ? undefined
      : items.find((item) => isUndecided(item, decided));
  const selection = kind ? { kind, id: url[kind] } : first;
  const drawnFor = useSearchParams().toString();
  useEffect(() => {
    // The address changes before the page does, and the first item of the old filters must not be put into it.
    if (first && new URLSearchParams(location.search).toString() === drawnFor) select(first);
  }, [first, drawnFor]);

  // The pane fetches it; this only looks on.
  const alone = useLiveWhen<EscalationView>(false, `/escalations/${encodeURIComponent(url.escalation)}`).data;
  const cause = kind === "incident" ? url.incident : alone?.fingerprint;
  const index = items.findIndex(
    ({ id, incident }) =>
      id === selection?.id || (incident && (incident.id === cause || incident.lead.id === selection?.id)),
  );
  const row = items[index];

  // The selected item may leave the list while it is open, so its last place is remembered.
  const [place, setPlace] = useState({ index: 0, id: "", subject: "", key: "", latest: "" });
  const now = row &&
    selection && { index, id: selection.id, subject: row.subject, key: rowKey(row), latest: latestOf(row) };
  if (now && !sameJson(now, place)) setPlace(now);

  function openNext(alsoDecided: string[] = []): void {
    if (!selection) return;
    const stillHere = idInAddress() === selection.id;
    // After one escalation of many comes the rest of its incident.
    if (row && selection.kind === "escalation" && row.id !== selection.id) return stillHere ? select(row) : undefined;
    const wasListed = place.id === selection.id;
    const settled = new Map([
      ...decided,
      ...items
        .filter(({ subject }) => wasListed && subject === place.subject)
        .map((item) => [rowKey(item), latestOf(item)] as const),
      ...(wasListed ? [[place.key, place.latest] as const] : []),
      ...alsoDecided.map((id) => [id, FOR_GOOD] as const),
    ]);
    setDecided(settled);
    const fresh = (item: Item): boolean => isUndecided(item, settled);
    if (stillHere) select(items.slice(place.index).find(fresh) ?? items.findLast(fresh));
  }

  function move(by: 1 | -1): void {
    const current = idInAddress();
    const inAddress = items.findIndex(({ id }) => id === current);
    const at = inAddress === -1 ? index : inAddress;
    const target = at === -1 ? items[Math.min(place.index, items.length - 1)] : items[at + by];
    if (target) select(target);
    if (at + ROWS_AHEAD > items.length && list.hasMore && !list.loadingMore) list.loadMore();
  }
  useKeys({
    j: { label: "Next item", group: "Move", repeats: true, run: () => move(1) },
    k: { label: "Previous item", group: "Move", repeats: true, run: () => move(-1) },
  });

  return { selection, row, next: row && items[index + 1], openNext };
}

/** The address is read afresh, because keys can come faster than renders. */
function idInAddress(): string | undefined {
  const params = new URLSearchParams(location.search);
  return KINDS.map((kind) => params.get(kind)).find(Boolean) ?? undefined;
}

function latestOf(item: Item): string {
  return item.incident?.newest_at ?? item.since;
}

function isUndecided(item: Item, decided: ReadonlyMap<string, string>): boolean {
  return latestOf(item) > (decided.get(rowKey(item)) ?? "");
}
