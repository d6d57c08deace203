"use client";

import { MailCheck, RotateCcw, Send, X } from "lucide-react";
import type { ReactNode } from "react";
import type { Page } from "@/lib/contract/common";
import type { DeliveryView } from "@/lib/contract/notifications";
import { mayDecide } from "@/lib/core/actor";
import { count } from "@/lib/core/text";
import { useMe } from "../api/me";
import { useAction, useList } from "../api/queries";
import { post, RequestError } from "../api/request";
import { Button } from "../ui/button";
import { Empty } from "../ui/empty";
import { labelsOf, Select } from "../ui/fields";
import { Link } from "../ui/link";
import { Loading, LoadMore } from "../ui/loading";
import { ErrorNotice } from "../ui/notice";
import { PageHeader } from "../ui/page-header";
import { toast } from "../ui/toast";
import { useHover } from "../ui/use-hover";
import { useRowKeys } from "../ui/use-row-keys";
import { useUrlState } from "../ui/use-url-state";
import { DeliveryRow } from "./delivery-row";
import { DELIVERY_STATUS } from "./looks";

const STATUSES = { all: "Any status", ...labelsOf(DELIVERY_STATUS) };

export function DeliveriesPage(): ReactNode {
  const { actor } = useMe();
  const [filters, setFilters] = useUrlState("status", "channel");
  const status = filters.status || "all";
  const [hovered, hoverHandlers] = useHover();
  const params = { channel_id: filters.channel };
  const dead = useList<Page<DeliveryView>>("/deliveries", { ...params, status: "dead" }, { still: hovered });
  const others = status === "all" || status === "dead" ? "pending,delivered,skipped" : status;
  const rest = useList<Page<DeliveryView>>("/deliveries", { ...params, status: others }, { still: hovered });
  const redeliver = useAction(
    (ids: string[]) => redeliverEach(ids).finally(() => [dead, rest].forEach((list) => list.refetch())),
    (_, ids) => toast(`${count(ids.length, "message")} queued again`),
  );
  useRowKeys();

  const groups = [
    { title: "Dead letters", list: dead, shown: status === "all" || status === "dead" },
    {
      title: status === "all" ? "Other messages" : (STATUSES[status as "all"] ?? ""),
      list: rest,
      shown: status !== "dead",
    },
  ].filter(({ shown }) => shown);
  const missing = groups.find(({ list }) => !list.data);
  const deadIds = (groups[0]?.list === dead && dead.data?.map(({ id }) => id)) || [];
  return (
    <>
      <PageHeader title="Deliveries">
        {filters.channel && (
          <Button icon={X} onClick={() => setFilters({ channel: "" })}>
            One channel only
          </Button>
        )}
        <Select
          label="Status"
          options={STATUSES}
          value={status}
          onChange={(next) => setFilters({ status: next === "all" ? "" : next })}
        />
        {mayDecide(actor) && deadIds.length > 1 && (
          <Button icon={RotateCcw} busy={redeliver.isPending} onClick={() => redeliver.mutate(deadIds)}>
            Redeliver {dead.hasMore ? "these" : "all"} {deadIds.length}
          </Button>
        )}
      </PageHeader>
      <div className="border-b p-3 empty:hidden">
        <ErrorNotice error={redeliver.error} />
      </div>
      <div className="relative flex min-h-0 flex-1 flex-col overflow-y-auto" {...hoverHandlers}>
        {missing ? (
          <Loading query={missing.list} />
        ) : groups.every(({ list }) => list.data?.length === 0) ? (
          <Nothing status={status} isAdmin={actor.role === "admin"} />
        ) : (
          groups.map(
            ({ title, list }) =>
              !!list.data?.length && (
                <section key={title} aria-label={title} className="border-b">
                  <h2 className="border-b bg-canvas px-4 py-1.5 text-xs font-medium text-muted">{title}</h2>
                  <ul className="divide-y">
                    {list.data.map((delivery) => (
                      <DeliveryRow
                        key={delivery.id}
                        delivery={delivery}
                        busy={redeliver.isPending && redeliver.variables.includes(delivery.id)}
                        onRedeliver={mayDecide(actor) ? () => redeliver.mutate([delivery.id]) : undefined}
                      />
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

/** One that is refused does not keep the others back. */
async function redeliverEach(ids: string[]): Promise<void> {
  const refusals: Error[] = [];
  for (const id of ids) {
    await post(`/deliveries/${id}/redeliver`).catch((error: Error) => {
      if (!(error instanceof RequestError && error.status === 409 && ids.length > 1)) throw error;
      refusals.push(error);
    });
  }
  if (refusals[0])
    throw new Error(`${refusals.length} of ${ids.length} could not be queued again. ${refusals[0].message}`);
}

function Nothing({ status, isAdmin }: { status: string; isAdmin: boolean }): ReactNode {
  if (status !== "all") {
    return (
      <Empty icon={MailCheck} title={`No ${status} messages`}>
        <p>
          {status === "dead"
            ? "A message that cannot be delivered waits here, with why, until someone sends it again."
            : "Choose another status to see the rest."}
        </p>
      </Empty>
    );
  }
  return (
    <Empty icon={Send} title="No messages yet">
      <p>
        Signalbox can tell Slack, a mailbox or a webhook when something waits. Each message is listed here for 30 days,
        and one that failed can be sent again.
      </p>
      {isAdmin ? (
        <Link href="/admin/channels" className="link font-medium">
          Set up channels
        </Link>
      ) : (
        <p>An admin sets up the channels.</p>
      )}
    </Empty>
  );
}
