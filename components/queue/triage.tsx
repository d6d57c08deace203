import clsx from "clsx";
import { ChevronLeft } from "lucide-react";
import { useEffect, useState, type ReactNode } from "react";
import { PatchPane } from "../patch/patch-pane";
import { Button } from "../ui/button";
import { Loading, LoadMore } from "../ui/loading";
import { PageHeader } from "../ui/page-header";
import { useKeys } from "../ui/use-keys";
import { useUrlState } from "../ui/use-url-state";
import { EscalationPane } from "./escalation-pane";
import { ItemList } from "./item-list";
import type { Item, Items } from "./items";

const SIDE_BY_SIDE = "(min-width: 64rem)";

interface TriageProps {
  title: string;
  list: Items;
  filters?: ReactNode;
  empty: ReactNode;
}

/** A list of open items beside the selected one. Only the person moves the selection: an arrival never does. */
export function Triage({ title, list, filters, empty }: TriageProps): ReactNode {
  const [url, setUrl] = useUrlState("escalation", "patch");
  const selectedId = url.escalation || url.patch;
  const [decided, setDecided] = useState<string[]>([]);
  const items = list.items ?? [];

  // The selected item may leave the list while it is open, so its last place is remembered.
  const index = items.findIndex((item) => item.id === selectedId);
  const [place, setPlace] = useState({ index: 0, subject: "" });
  const subject = items[index]?.subject;
  if (subject !== undefined && (place.index !== index || place.subject !== subject)) setPlace({ index, subject });

  function select(item: Item | undefined, mode?: "push"): void {
    setUrl({ escalation: "", patch: "", ...(item && { [item.kind]: item.id }) }, mode);
  }

  function openNext(): void {
    setDecided([...decided, selectedId]);
    if (!location.search.includes(selectedId)) return;
    const fresh = (item: Item): boolean =>
      item.id !== selectedId && item.subject !== place.subject && !decided.includes(item.id);
    select(items.slice(place.index).find(fresh) ?? items.findLast(fresh));
  }

  function move(by: 1 | -1): void {
    // The address is read afresh, because keys can come faster than renders.
    const at = items.findIndex((item) => location.search.includes(item.id));
    const target = at === -1 ? items[Math.min(place.index, items.length - 1)] : items[at + by];
    if (target) select(target);
  }
  useKeys({ j: () => move(1), k: () => move(-1) });

  const first = selectedId || list.outdated ? undefined : items.find((item) => !decided.includes(item.id));
  useEffect(() => {
    if (first && matchMedia(SIDE_BY_SIDE).matches) setUrl({ [first.kind]: first.id });
  }, [first, setUrl]);

  const nothing = list.items?.length === 0 && !selectedId;
  return (
    <>
      <div className={clsx(selectedId && "max-lg:sr-only")}>
        <PageHeader title={title}>
          <div className={clsx("contents", selectedId && "max-lg:hidden")}>{filters}</div>
        </PageHeader>
      </div>
      <div className="flex min-h-0 flex-1">
        {nothing ? (
          <div className="flex flex-1 overflow-y-auto">{empty}</div>
        ) : (
          <section
            aria-label="Items"
            className={clsx(
              "relative w-full shrink-0 overflow-y-auto lg:w-80 lg:border-r 2xl:w-96",
              selectedId && "max-lg:hidden",
            )}
          >
            {list.items ? (
              <ItemList items={items} selectedId={selectedId} onSelect={(item) => select(item, "push")} />
            ) : (
              <Loading query={list} />
            )}
            {list.items?.length === 0 && <p className="p-4 text-muted">Nothing is in this list.</p>}
            <LoadMore list={list} />
          </section>
        )}
        {selectedId && (
          <div key={selectedId} className="flex min-w-0 flex-1 flex-col">
            <div className="border-b px-1.5 py-0.5 lg:hidden">
              <Button variant="ghost" icon={ChevronLeft} onClick={() => select(undefined, "push")}>
                Back to the list
              </Button>
            </div>
            {url.escalation ? (
              <EscalationPane id={selectedId} onDecided={openNext} />
            ) : (
              <PatchPane id={selectedId} onDecided={openNext} />
            )}
          </div>
        )}
      </div>
    </>
  );
}
