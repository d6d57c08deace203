"use client";

import { SearchX, ShieldCheck } from "lucide-react";
import type { ReactNode } from "react";
import type { Page } from "@/lib/contract/common";
import type { QueueView } from "@/lib/contract/team";
import { useLive } from "../api/queries";
import { NO_FILTERS, useFilters } from "../queue/filters";
import { Triage } from "../queue/triage";
import { Button } from "../ui/button";
import { Empty } from "../ui/empty";
import { SearchBox, Select } from "../ui/fields";
import { Link } from "../ui/link";
import { LoadMore } from "../ui/loading";
import { Snippet } from "../ui/snippet";
import { useReviewQueue } from "./use-review-queue";

const GATED_TOOL = `{ name: "refund", effect: "financial", requires_approval: true }`;

export function ReviewPage(): ReactNode {
  const [filters, setFilters] = useFilters();
  const list = useReviewQueue(filters);
  const queues = useLive<Page<QueueView>>("/queues", { limit: 1000 }).data?.data ?? [];
  return (
    <Triage
      title="Review"
      list={list}
      filters={
        <>
          <SearchBox
            label="Search"
            shortcut="/"
            value={filters.q}
            onChange={(q) => setFilters({ q })}
            className="w-52 max-sm:w-0 max-sm:flex-1"
          />
          {(queues.length > 1 || filters.queue) && (
            <Select
              label="Queue"
              value={filters.queue}
              options={{ "": "Every queue", ...Object.fromEntries(queues.map(({ name }) => [name, name])) }}
              onChange={(queue) => setFilters({ queue }, "push")}
              className="max-w-36"
            />
          )}
        </>
      }
      empty={
        filters.q || filters.queue ? (
          <Empty icon={SearchX} title={list.hasMore ? "Nothing matches so far" : "Nothing matches these filters"}>
            <Button onClick={() => setFilters(NO_FILTERS, "push")}>Clear filters</Button>
            <LoadMore list={list} />
          </Empty>
        ) : (
          <Empty icon={ShieldCheck} title="Nothing waits for a reviewer">
            <p>
              High-risk patches come here, and so do gated calls that move money, delete, or need an approver whom
              policy names. Calls under a{" "}
              <Link href="/standing-approvals" className="link">
                standing approval
              </Link>{" "}
              do not ask.
            </p>
            <Snippet label="Gate every call of a tool">{GATED_TOOL}</Snippet>
            <LoadMore list={list} />
          </Empty>
        )
      }
    />
  );
}
