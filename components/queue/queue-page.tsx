"use client";

import { CircleCheck, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import type { Page } from "@/lib/contract/common";
import { useLive } from "../api/queries";
import { FirstRun } from "../run/first-run";
import { Button } from "../ui/button";
import { Empty } from "../ui/empty";
import { SearchBox } from "../ui/fields";
import { Link } from "../ui/link";
import { FilterChips, Tabs } from "./filter-bar";
import { FilterButton } from "./filter-picker";
import { NO_FILTERS, useFilters } from "./filters";
import { useQueueItems } from "./items";
import { Triage } from "./triage";
import { ViewsButton } from "./views";

export function QueuePage(): ReactNode {
  const [filters, setFilters] = useFilters();
  const list = useQueueItems(filters);
  const tools = new Set(list.items?.flatMap(({ escalation }) => escalation?.call?.tool ?? []));
  return (
    <Triage
      title="Queue"
      list={list}
      tabs={<Tabs />}
      filters={
        <>
          <SearchBox
            label="Search"
            shortcut="/"
            value={filters.q}
            onChange={(q) => setFilters({ q })}
            className="ml-auto w-52 max-sm:w-0 max-sm:flex-1"
          />
          <FilterButton tools={[...tools]} />
          <ViewsButton />
        </>
      }
      bar={<FilterChips />}
      empty={
        Object.values(filters).some(Boolean) ? (
          <Empty icon={SearchX} title="Nothing matches these filters">
            <Button onClick={() => setFilters(NO_FILTERS, "push")}>Clear filters</Button>
          </Empty>
        ) : (
          <AllClear />
        )
      }
    />
  );
}

function AllClear(): ReactNode {
  const runs = useLive<Page<unknown>>("/runs", { limit: 1 });
  if (runs.isPending) return null;
  if (runs.data?.data.length === 0) return <FirstRun />;
  return (
    <Empty icon={CircleCheck} title="Nothing needs a person">
      <p>When an agent is stuck, has a question or needs an approval, it shows here at once.</p>
      <Link href="/runs" className="link">
        See the runs
      </Link>
    </Empty>
  );
}
