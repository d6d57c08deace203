"use client";

import { SearchX, X } from "lucide-react";
import type { ReactNode } from "react";
import type { Page } from "@/lib/contract/common";
import type { RunSummary } from "@/lib/contract/runs";
import { mayDecide } from "@/lib/core/actor";
import { count } from "@/lib/core/text";
import { useMe } from "../api/me";
import { useList } from "../api/queries";
import { TraceImport } from "../import/trace-import";
import { Badge } from "../ui/badge";
import { Button } from "../ui/button";
import { Empty } from "../ui/empty";
import { labelsOf, SearchBox, Select } from "../ui/fields";
import { Link } from "../ui/link";
import { Loading, LoadMore } from "../ui/loading";
import { CHECK_STATUS, IMPORTED, RISK, RUN_STATUS } from "../ui/looks";
import { PageHeader } from "../ui/page-header";
import { Ago } from "../ui/time";
import { useHover } from "../ui/use-hover";
import { useRowKeys } from "../ui/use-row-keys";
import { useUrlState } from "../ui/use-url-state";
import { CutLine } from "../values/text";
import { FirstRun } from "./first-run";

export function RunsPage(): ReactNode {
  const [filters, setFilters] = useUrlState("q", "status", "risk", "label", "parent_run_id");
  const [hovered, hover] = useHover();
  const runs = useList<Page<RunSummary>>("/runs", filters, { still: hovered });
  const filtered = Object.values(filters).some(Boolean);
  const { actor } = useMe();
  useRowKeys();
  return (
    <>
      <PageHeader title="Runs">
        {filters.label && <FilterChip label={filters.label} onRemove={() => setFilters({ label: "" })} />}
        {filters.parent_run_id && (
          <FilterChip label="Sub-agents of one run" onRemove={() => setFilters({ parent_run_id: "" })} />
        )}
        <SearchBox label="Search" shortcut="/" value={filters.q} onChange={(q) => setFilters({ q })} className="w-56" />
        <div className="flex gap-2 max-sm:w-full max-sm:*:flex-auto">
          <Select
            label="Status"
            value={filters.status}
            options={{ "": "Any status", ...labelsOf(RUN_STATUS) }}
            onChange={(status) => setFilters({ status })}
          />
          <Select
            label="Risk"
            value={filters.risk}
            options={{ "": "Any risk", ...labelsOf(RISK) }}
            onChange={(risk) => setFilters({ risk })}
          />
        </div>
      </PageHeader>
      <div className="relative flex flex-1 flex-col overflow-y-auto">
        {mayDecide(actor) && <TraceImport roomy={runs.data?.length === 0 && !filtered} />}
        {!runs.data && <Loading query={runs} />}
        <ul aria-label="Runs" {...hover}>
          {runs.data?.map((run) => (
            <RunRow key={run.id} run={run} />
          ))}
        </ul>
        <LoadMore list={runs} />
        {runs.data?.length === 0 &&
          (filtered ? (
            <Empty icon={SearchX} title="No run matches these filters">
              <Button onClick={() => setFilters({ q: "", status: "", risk: "", label: "", parent_run_id: "" })}>
                Clear filters
              </Button>
            </Empty>
          ) : (
            <FirstRun />
          ))}
      </div>
    </>
  );
}

function FilterChip({ label, onRemove }: { label: string; onRemove: () => void }): ReactNode {
  return (
    <Button icon={X} title="Remove this filter" className="max-w-56" onClick={onRemove}>
      <span className="sr-only">Remove the filter</span> <CutLine>{label}</CutLine>
    </Button>
  );
}

function RunRow({ run }: { run: RunSummary }): ReactNode {
  const needs = [
    run.open_escalation_count > 0 && count(run.open_escalation_count, "escalation"),
    run.override_id && "open patch",
  ];
  return (
    <li className="border-b">
      <Link
        data-row
        href={`/runs/${run.id}`}
        prefetch={false}
        className="grid grid-cols-[auto_minmax(0,1fr)_auto] items-center gap-x-3 gap-y-1 px-4 py-2.5 -outline-offset-2 hover:bg-canvas lg:grid-cols-[6.5rem_minmax(0,1fr)_9rem_8rem_5rem]"
      >
        <span className="flex">
          <Badge look={run.imported ? IMPORTED : RUN_STATUS[run.status]} />
        </span>
        <span className="flex items-baseline gap-x-2.5 max-lg:order-first max-lg:col-span-3 max-lg:flex-wrap">
          <CutLine className="min-w-0 font-medium">{run.goal}</CutLine>
          {run.parent_run_id && <span className="shrink-0 text-xs text-muted">sub-agent</span>}
          {run.check_status && (
            <span className="flex shrink-0 self-center">
              <Badge look={CHECK_STATUS[run.check_status]} />
            </span>
          )}
          <span className="shrink-0 text-xs text-warn">{needs.filter(Boolean).join(", ")}</span>
        </span>
        <CutLine className="text-muted">{run.agent.name}</CutLine>
        <span className="flex items-center gap-2 text-xs text-muted tabular-nums max-lg:hidden">
          {run.imported ? (
            count(run.step_count, "call")
          ) : (
            <>
              <span className="h-1 w-12 shrink-0 overflow-hidden rounded-full bg-line">
                <span
                  className="block h-full bg-good"
                  style={{ width: `${(100 * run.finished_step_count) / (run.step_count || 1)}%` }}
                />
              </span>
              {run.finished_step_count}/{run.step_count}
              <span className="sr-only">steps finished</span>
            </>
          )}
        </span>
        <span className="text-right text-xs text-muted">
          <Ago at={run.created_at} />
        </span>
      </Link>
    </li>
  );
}
