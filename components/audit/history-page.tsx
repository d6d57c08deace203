"use client";

import clsx from "clsx";
import { ArrowLeft, ScrollText, SearchX } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import type { AuditPage } from "@/lib/contract/audit";
import { SYSTEM_STREAM } from "@/lib/core/audit/event";
import { runIdOf } from "@/lib/core/run/ids";
import { useList } from "../api/queries";
import { Button } from "../ui/button";
import { Empty } from "../ui/empty";
import { Link } from "../ui/link";
import { Loading, LoadMore } from "../ui/loading";
import { PageHeader } from "../ui/page-header";
import { useHover } from "../ui/use-hover";
import { useRowKeys } from "../ui/use-row-keys";
import { useUrlState } from "../ui/use-url-state";
import { entriesOf } from "./entry";
import { EventRow } from "./event-row";
import { ExportMenu } from "./export-menu";
import { FilterBar } from "./filter-bar";
import { apiFilters, FILTERS, NO_FILTERS } from "./history-filters";
import { RecordLinks } from "./record-links";
import { Story } from "./story";
import { VerificationStatus } from "./verification";

const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: "full" });

export function HistoryPage(): ReactNode {
  const [{ patch_id, escalation_id, ...filters }] = useUrlState("patch_id", "escalation_id", ...FILTERS);
  const story = patch_id || escalation_id;
  const runId = story ? (runIdOf(story) ?? "") : filters.run_id;
  useRowKeys();

  return (
    <>
      <PageHeader title="History">
        {runId && runId !== SYSTEM_STREAM && <RecordLinks runId={runId} current={story ? undefined : "Events"} />}
        <ExportMenu filters={story ? { run_id: runId, story } : apiFilters(filters)} />
      </PageHeader>
      <VerificationStatus runId={runId} />
      <div className="relative flex flex-1 flex-col overflow-y-auto">
        {story ? (
          <>
            <Link href="/history" className="mx-4 mt-3 flex min-h-6 w-fit items-center gap-1 text-muted hover:text-ink">
              <ArrowLeft className="size-3.5" /> All decisions
            </Link>
            <Story key={story} id={story} />
          </>
        ) : (
          <Events />
        )}
      </div>
    </>
  );
}

function Events(): ReactNode {
  const [filters] = useUrlState(...FILTERS);
  const [hovered, hover] = useHover();
  const params = { ...apiFilters(filters), order: "desc", content: true };
  const list = useList<AuditPage>("/audit", params, { still: hovered, firstPageOnly: true });
  const entries = entriesOf(list.pages).map((entry) => ({ entry, day: DAY.format(new Date(entry.event.at)) }));
  return (
    <>
      <FilterBar />
      {!list.data ? (
        <Loading query={list} />
      ) : entries.length === 0 ? (
        <NoEvents />
      ) : (
        <>
          <ol aria-label="Events" aria-busy={list.outdated} className={clsx(list.outdated && "opacity-60")} {...hover}>
            {entries.map(({ entry, day }, index) => (
              <Fragment key={entry.event.hash}>
                {day !== entries[index - 1]?.day && (
                  <li className="border-b bg-canvas px-4 py-1 text-xs font-medium text-muted">{day}</li>
                )}
                <EventRow entry={entry} view={filters.run_id ? "run" : "list"} />
              </Fragment>
            ))}
          </ol>
          {list.error ? <Loading query={list} /> : <LoadMore list={list} />}
        </>
      )}
    </>
  );
}

function NoEvents(): ReactNode {
  const [filters, setUrl] = useUrlState(...FILTERS);
  const widen = filters.kind !== "all" && <Button onClick={() => setUrl({ kind: "all" })}>Show all events</Button>;
  if (!Object.values(filters).some(Boolean)) {
    return (
      <Empty icon={ScrollText} title="No decisions yet">
        <p>Each approval, rejection and override goes on the record as it is made, and shows here.</p>
        {widen}
      </Empty>
    );
  }
  return (
    <Empty icon={SearchX} title={`No ${filters.kind ? "event" : "decision"} fits these filters`}>
      <div className="flex gap-2">
        {widen}
        <Button onClick={() => setUrl(NO_FILTERS)}>Clear filters</Button>
      </div>
    </Empty>
  );
}
