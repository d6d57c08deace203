import clsx from "clsx";
import { ChevronLeft } from "lucide-react";
import type { ReactNode } from "react";
import { PatchPane } from "../patch/patch-pane";
import { Button, Key } from "../ui/button";
import { Loading, LoadMore } from "../ui/loading";
import { PageHeader } from "../ui/page-header";
import { useSettled } from "../ui/use-settled";
import { EscalationPane } from "./escalation-pane";
import { queryOf, useFilters } from "./filters";
import { IncidentPane } from "./incident-pane";
import { select } from "./item-link";
import { ItemList } from "./item-list";
import type { Items } from "./items";
import { usePrecedents } from "./precedents";
import { RoutingFacts } from "./routing";
import { useSelection } from "./use-selection";

interface TriageProps {
  title: string;
  list: Items;
  tabs?: ReactNode;
  filters?: ReactNode;
  /** A line under the header. */
  bar?: ReactNode;
  empty: ReactNode;
}

/** A list of open items beside the selected one. */
export function Triage({ title, list, tabs, filters, bar, empty }: TriageProps): ReactNode {
  const view = queryOf(useFilters()[0]);
  const { selection, row, next, openNext } = useSelection(list, view);
  const onPhone = clsx("contents", selection && "max-lg:hidden");
  const nothing = !selection && (list.items ? list.items.length === 0 : list.error !== null);
  return (
    <>
      <div className={clsx(selection && "max-lg:sr-only")}>
        <PageHeader title={title} beside={tabs && <div className={onPhone}>{tabs}</div>}>
          <div className={onPhone}>{filters}</div>
        </PageHeader>
        <div className={onPhone}>{bar}</div>
      </div>
      <div className="flex min-h-0 flex-1">
        {nothing ? (
          <div className="flex flex-1 overflow-y-auto">{list.items ? empty : <Loading query={list} />}</div>
        ) : (
          <section
            aria-label="Items"
            className={clsx(
              "relative isolate w-full shrink-0 overflow-y-auto lg:w-80 lg:border-r xl:w-88 2xl:w-96",
              selection && "max-lg:hidden",
            )}
          >
            {list.items ? (
              // The key lets go of rows that are held under the mouse, when the filters change.
              <ItemList key={`${view} ${list.outdated}`} items={list.items} total={list.total} selected={row} />
            ) : (
              <Loading query={list} />
            )}
            {list.items?.length === 0 && <p className="p-4 text-muted">Nothing is in this list.</p>}
            <LoadMore list={list} />
          </section>
        )}
        {!selection && !list.outdated && !!list.items?.length && (
          <p className="m-auto text-muted max-lg:hidden">
            Choose an item, or press <Key name="j" />
          </p>
        )}
        {selection && (
          <div key={selection.id} className="flex min-w-0 flex-1 flex-col">
            <div className="border-b px-1.5 py-0.5 lg:hidden">
              <Button variant="ghost" icon={ChevronLeft} onClick={() => select(undefined, "push")}>
                Back to the list
              </Button>
            </div>
            {selection.kind === "escalation" && (
              <EscalationPane id={selection.id} known={row?.escalation} incident={row?.incident} onDecided={openNext} />
            )}
            {selection.kind === "incident" && (
              <IncidentPane id={selection.id} known={row?.incident} onDecided={openNext} />
            )}
            {selection.kind === "patch" && (
              <>
                <div className="flex flex-wrap items-center gap-x-2.5 border-b bg-canvas px-4 py-1.5 text-xs text-muted empty:hidden md:px-6">
                  {row?.routing && <RoutingFacts routing={row.routing} />}
                </div>
                <PatchPane id={selection.id} onDecided={() => openNext()} />
              </>
            )}
            {next?.escalation && <Prefetch escalationId={next.escalation.id} />}
          </div>
        )}
      </div>
    </>
  );
}

/** The next pane's precedents stand near its top, so it would shift if they came late. */
function Prefetch({ escalationId }: { escalationId: string }): ReactNode {
  usePrecedents(escalationId, useSettled());
  return null;
}
