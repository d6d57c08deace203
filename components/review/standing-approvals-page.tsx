"use client";

import { Stamp } from "lucide-react";
import type { ReactNode } from "react";
import type { Page } from "@/lib/contract/common";
import type { StandingApprovalView } from "@/lib/contract/controls";
import { useList } from "../api/queries";
import { Empty } from "../ui/empty";
import { Link } from "../ui/link";
import { Loading, LoadMore } from "../ui/loading";
import { PageHeader } from "../ui/page-header";
import { Snippet } from "../ui/snippet";
import { useRowKeys } from "../ui/use-row-keys";
import { StandingApprovalRow } from "./standing-approval-row";

export function StandingApprovalsPage(): ReactNode {
  const inForce = useList<Page<StandingApprovalView>>("/standing-approvals", { active: true });
  const ended = useList<Page<StandingApprovalView>>("/standing-approvals", { active: false, limit: 20 });
  useRowKeys();
  const groups = Object.entries({ "In force": inForce, Ended: ended });
  const missing = [inForce, ended].find((list) => !list.data);
  return (
    <>
      <PageHeader title="Standing approvals" />
      <div className="relative flex min-h-0 flex-1 flex-col overflow-y-auto">
        {missing ? (
          <Loading query={missing} />
        ) : groups.every(([, list]) => list.data?.length === 0) ? (
          <NoneYet />
        ) : (
          groups.map(
            ([title, list]) =>
              (list === inForce || !!list.data?.length) && (
                <section key={title} aria-label={title}>
                  <h2 className="border-b bg-canvas px-4 py-1.5 text-xs font-medium text-muted">{title}</h2>
                  {list.data?.length === 0 && (
                    <p className="border-b px-4 py-3 text-muted">None. Every gated call asks a person.</p>
                  )}
                  <ul>
                    {list.data?.map((approval) => (
                      <StandingApprovalRow key={approval.id} approval={approval} />
                    ))}
                  </ul>
                  <LoadMore list={list} />
                </section>
              ),
          )
        )}
      </div>
    </>
  );
}

function NoneYet(): ReactNode {
  return (
    <Empty icon={Stamp} title="No standing approvals">
      <p>
        When a gate asks too often, a reviewer can approve a tool’s calls in advance: within limits, for one run or
        until a time. Open a waiting call in{" "}
        <Link href="/review" className="link">
          Review
        </Link>
        , and choose Standing approval.
      </p>
      <Snippet label="Limits, as the form writes them">{'amount <= 200 && currency == "EUR"'}</Snippet>
    </Empty>
  );
}
