"use client";

import { ScrollText, X } from "lucide-react";
import Link from "next/link";
import { Fragment, type ReactNode } from "react";
import type { AuditPage } from "@/lib/contract/audit";
import { useMe } from "../api/me";
import { useList } from "../api/queries";
import type { Params } from "../api/request";
import { Button } from "../ui/button";
import { Empty } from "../ui/empty";
import { labelsOf, SearchBox, Select } from "../ui/fields";
import { Loading, LoadMore } from "../ui/loading";
import { RISK } from "../ui/looks";
import { PageHeader } from "../ui/page-header";
import { useHover } from "../ui/use-hover";
import { useRowKeys } from "../ui/use-row-keys";
import { useUrlState } from "../ui/use-url-state";
import { entriesOf } from "./entry";
import { EventRow } from "./event-row";
import { ExportMenu } from "./export-menu";
import { KINDS } from "./sentences";
import { Story } from "./story";
import { VerificationStatus } from "./verification";

const FILTERS = ["q", "kind", "actor", "risk", "from", "to", "run_id"] as const;
const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: "full" });

export function HistoryPage(): ReactNode {
  const { role } = useMe().actor;
  const audits = role === "auditor" || role === "admin";
  const [story] = useUrlState("patch_id", "escalation_id");
  const [{ kind, from, to, ...plain }] = useUrlState(...FILTERS);
  const by = story.patch_id ? "patch_id" : story.escalation_id ? "escalation_id" : null;
  const type = Object.entries(KINDS).find(([name]) => name === kind)?.[1].types;
  const filters = { ...plain, type, from: localMoment(from, "00:00:00"), to: localMoment(to, "23:59:59.999") };
  useRowKeys();

  return (
    <>
      <PageHeader title="History">
        {by && (
          <Link href="/history" className="link mr-2">
            All decisions
          </Link>
        )}
        {audits && <ExportMenu filters={by ? story : filters} />}
      </PageHeader>
      {audits && <VerificationStatus runId={plain.run_id} />}
      <div className="relative flex flex-1 flex-col overflow-y-auto">
        {by ? (
          <Story key={story[by]} by={by} id={story[by]} />
        ) : (
          <>
            <Filters />
            <Events filters={filters} />
          </>
        )}
      </div>
    </>
  );
}

/** Days are the person's own, as the times on the page are. */
function localMoment(day: string, time: string): string | undefined {
  const moment = new Date(`${day}T${time}`);
  return Number.isNaN(moment.getTime()) ? undefined : moment.toISOString();
}

function Filters(): ReactNode {
  const [url, setUrl] = useUrlState(...FILTERS);
  return (
    <div role="search" className="gap-2 border-b px-4 py-2 max-sm:grid max-sm:grid-cols-2 sm:flex sm:flex-wrap">
      <SearchBox
        label="Search"
        shortcut="/"
        value={url.q}
        onChange={(q) => setUrl({ q })}
        className="flex-1 basis-48"
      />
      <SearchBox label="Person's email" value={url.actor} onChange={(actor) => setUrl({ actor })} className="sm:w-48" />
      <Select label="Kind" value={url.kind} options={labelsOf(KINDS)} onChange={(kind) => setUrl({ kind })} />
      <Select
        label="Risk"
        value={url.risk}
        options={{ "": "Any risk", ...labelsOf(RISK) }}
        onChange={(risk) => setUrl({ risk })}
      />
      {(["from", "to"] as const).map((end) => (
        <label key={end} className="flex items-center gap-1.5 text-muted capitalize">
          {end}
          <input
            type="date"
            className="field h-8 min-w-0 flex-1 border-edge/40 px-1.5 text-ink"
            defaultValue={url[end]}
            onChange={(event) => setUrl({ [end]: event.target.value })}
          />
        </label>
      ))}
      {url.run_id && (
        <Button icon={X} aria-label="One run only: show all runs" onClick={() => setUrl({ run_id: "" })}>
          One run only
        </Button>
      )}
    </div>
  );
}

function Events({ filters }: { filters: Params }): ReactNode {
  const [hovered, hover] = useHover();
  const [{ kind }, setUrl] = useUrlState("kind");
  const list = useList<AuditPage>("/audit", { ...filters, order: "desc", content: true }, hovered);
  if (!list.data) return <Loading query={list} />;
  if (list.data.length === 0) {
    return (
      <Empty icon={ScrollText} title={kind === "" ? "No decisions here" : "No events here"}>
        <p>Each approval, rejection and override goes on the record as it is made. None fits these filters.</p>
        {kind !== "all" && <Button onClick={() => setUrl({ kind: "all" })}>Show all events</Button>}
      </Empty>
    );
  }
  const entries = entriesOf(list.pages).map((entry) => ({ entry, day: DAY.format(new Date(entry.event.at)) }));
  return (
    <>
      <ol aria-label="Events" {...hover}>
        {entries.map(({ entry, day }, index) => (
          <Fragment key={entry.event.hash}>
            {day !== entries[index - 1]?.day && (
              <li className="border-b bg-canvas px-4 py-1 text-xs font-medium text-muted">{day}</li>
            )}
            <EventRow entry={entry} />
          </Fragment>
        ))}
      </ol>
      <LoadMore list={list} />
    </>
  );
}
