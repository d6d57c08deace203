"use client";

import { CircleCheck, SearchX } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import type { Page } from "@/lib/contract/common";
import { useLive } from "../api/queries";
import { FirstRun } from "../run/first-run";
import { Button } from "../ui/button";
import { Empty } from "../ui/empty";
import { labelsOf, SearchBox, Select } from "../ui/fields";
import { REASON, URGENCY } from "../ui/looks";
import { useUrlState } from "../ui/use-url-state";
import { useQueueItems } from "./items";
import { Triage } from "./triage";

const STATUSES = { "": "Open", open: "Unclaimed", claimed: "Claimed", resolved: "Resolved" };

export function QueuePage(): ReactNode {
  const [filters, setFilters] = useUrlState("q", "reason", "urgency", "status");
  const list = useQueueItems(filters);
  return (
    <Triage
      title="Queue"
      list={list}
      filters={
        <>
          <SearchBox
            label="Search"
            shortcut="/"
            value={filters.q}
            onChange={(q) => setFilters({ q })}
            className="w-56"
          />
          <div className="flex gap-2 max-sm:w-full max-sm:*:flex-auto">
            <Select
              label="Status"
              value={filters.status}
              options={STATUSES}
              onChange={(status) => setFilters({ status })}
            />
            <Select
              label="Reason"
              value={filters.reason}
              options={{ "": "Any reason", ...REASON }}
              onChange={(reason) => setFilters({ reason })}
            />
            <Select
              label="Urgency"
              value={filters.urgency}
              options={{ "": "Any urgency", ...labelsOf(URGENCY) }}
              onChange={(urgency) => setFilters({ urgency })}
            />
          </div>
        </>
      }
      empty={
        Object.values(filters).some(Boolean) ? (
          <Empty icon={SearchX} title="Nothing matches these filters">
            <Button onClick={() => setFilters({ q: "", reason: "", urgency: "", status: "" })}>Clear filters</Button>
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
