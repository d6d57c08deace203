import { CircleCheck, EyeOff, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import type { Page } from "@/lib/contract/common";
import type { EscalationView } from "@/lib/contract/escalations";
import { useList, useLive } from "../api/queries";
import { Empty } from "../ui/empty";
import { Loading, LoadMore } from "../ui/loading";
import { Notice } from "../ui/notice";
import { Section } from "../ui/section";
import { Ago } from "../ui/time";
import { CutLine, Text } from "../values/text";
import { outcomeOf } from "./actions";
import { ItemLink } from "./item-link";
import { escalationTitle, OPEN_ESCALATIONS } from "./items";

/** A cause of which nothing is in the list: what is snoozed or filtered out, or else how it was resolved. */
export function PastIncident({ id }: { id: string }): ReactNode {
  const open = useLive<Page<unknown>>("/escalations", { fingerprint: id, status: OPEN_ESCALATIONS, limit: 1 });
  const hidden = !!open.data?.data.length;
  const list = useList<Page<EscalationView>>("/escalations", {
    fingerprint: id,
    status: hidden ? OPEN_ESCALATIONS : "resolved",
    order: hidden ? undefined : "resolved",
  });
  if (!open.data || !list.data || list.outdated) return <Loading query={open.error ? open : list} />;
  const [first] = list.data;
  if (!first) return <Empty icon={SearchX} title="No escalation has had this cause" />;
  return (
    <>
      <div>
        <h2 className="text-lg font-semibold tracking-tight">
          <Text>{escalationTitle(first)}</Text>
        </h2>
        <p className="text-muted">
          <Text>{first.report.blocking_issue}</Text>
        </p>
      </div>
      {hidden ? (
        <Notice role="status" tone="neutral" icon={EyeOff} title="These still wait, but are snoozed or filtered out" />
      ) : (
        <Notice role="status" tone="good" icon={CircleCheck} title="Every escalation with this cause is resolved" />
      )}
      <Section title="Its escalations">
        <ul className="card divide-y overflow-hidden">
          {list.data.map((escalation) => {
            const { resolution, report, snoozed_until, created_at } = escalation;
            return (
              <li key={escalation.id}>
                <ItemLink
                  to={{ kind: "escalation", id: escalation.id }}
                  className="flex flex-wrap items-baseline gap-x-3 px-3 py-1.5 -outline-offset-2 hover:bg-canvas"
                >
                  <CutLine className="flex-1 basis-56">{report.original_goal}</CutLine>
                  <span className="min-w-0 text-xs text-muted">
                    {resolution
                      ? `${outcomeOf(resolution.action, escalation)} · ${resolution.by.name}, `
                      : snoozed_until && "Snoozed · "}
                    <Ago at={resolution?.at ?? created_at} />
                  </span>
                </ItemLink>
              </li>
            );
          })}
        </ul>
        <LoadMore list={list} />
      </Section>
    </>
  );
}
