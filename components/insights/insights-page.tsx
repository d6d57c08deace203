"use client";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { CalendarX, ChartColumn } from "lucide-react";
import type { ReactNode } from "react";
import type { Insights } from "@/lib/contract/insights";
import { get } from "../api/request";
import { DayFields } from "../audit/day-fields";
import { localDay, momentsOf, type Days } from "../audit/days";
import { historyOf } from "../audit/history-filters";
import { Empty } from "../ui/empty";
import { Select } from "../ui/fields";
import { Link } from "../ui/link";
import { Loading } from "../ui/loading";
import { ErrorNotice, Notice } from "../ui/notice";
import { PageHeader } from "../ui/page-header";
import { useUrlState } from "../ui/use-url-state";
import { EscalationFigures } from "./escalation-figures";
import type { FigureProps } from "./figure-props";
import { ModelFigures } from "./model-figures";
import { ShareFigures } from "./share-figures";

const RANGES = { 1: "Today", 7: "Last 7 days", 30: "Last 30 days", 90: "Last 90 days", 365: "Last 365 days" };
const DEFAULT_DAYS = "30";
// The figures read much of the record, so they follow the clock and not each change.
const REFRESH_MS = 60_000;

export function InsightsPage(): ReactNode {
  const [url, setUrl] = useUrlState("days", "from", "to");
  const preset = Object.hasOwn(RANGES, url.days) ? url.days : DEFAULT_DAYS;
  const chosen = momentsOf(url);
  const recent = lastDays(Number(preset));
  const days = { from: chosen.from ? url.from : recent.from, to: chosen.to ? url.to : recent.to };
  const custom = Boolean(chosen.from ?? chosen.to);
  return (
    <>
      <PageHeader title="Insights">
        <Select
          label="Time range"
          value={custom ? "" : preset}
          options={{ ...RANGES, ...(custom && { "": "Chosen days" }) }}
          onChange={(value) => setUrl({ days: value, from: "", to: "" })}
        />
        <DayFields days={days} onChange={(changed) => setUrl({ ...changed, days: "" })} />
      </PageHeader>
      {days.from > days.to ? (
        <Empty icon={CalendarX} title="The range ends before it starts">
          <p>Change one of the two days above.</p>
        </Empty>
      ) : (
        <Figures days={days} />
      )}
    </>
  );
}

function lastDays(amount: number): Days {
  const day = new Date();
  const to = localDay(day);
  day.setDate(day.getDate() - amount + 1);
  return { from: localDay(day), to };
}

function Figures({ days }: { days: Days }): ReactNode {
  const query = useQuery({
    queryKey: ["insights", days],
    queryFn: () => get<Insights>("/insights", momentsOf(days)),
    placeholderData: keepPreviousData,
    refetchInterval: REFRESH_MS,
  });
  if (!query.data) return <Loading query={query} />;
  const props: FigureProps = { insights: query.data, behind: (filters) => historyOf({ ...filters, ...days }) };
  return (
    <div
      role="region"
      aria-label="Figures"
      aria-busy={query.isPlaceholderData}
      tabIndex={0}
      className="@container relative flex-1 overflow-y-auto bg-canvas -outline-offset-2"
    >
      <div className={clsx("mx-auto max-w-7xl space-y-5 p-4", query.isPlaceholderData && "opacity-60")}>
        <ErrorNotice error={query.error} />
        {query.data.escalations.total === 0 && (
          <Notice tone="accent" icon={ChartColumn} title="No run needed a person in this period">
            <p>
              The figures fill in as agents get stuck and people decide. Choose a longer period above, or{" "}
              <Link href="/runs" className="link">
                see which runs there are
              </Link>
              .
            </p>
          </Notice>
        )}
        <Group title="Where runs need people">
          <EscalationFigures {...props} />
        </Group>
        <Group title="How often Signalbox was right">
          <ShareFigures {...props} />
        </Group>
        <Group title="What the model costs">
          <ModelFigures {...props} />
        </Group>
      </div>
    </div>
  );
}

function Group({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className="space-y-2">
      <h2 className="text-xs font-medium text-muted">{title}</h2>
      {children}
    </div>
  );
}
