import { SearchX } from "lucide-react";
import type { ReactNode } from "react";
import type { AuditPage } from "@/lib/contract/audit";
import { useList, useLive } from "../api/queries";
import { RunLink } from "../run/run-link";
import { Empty } from "../ui/empty";
import { Loading, LoadMore } from "../ui/loading";
import { entriesOf } from "./entry";
import { EventRow } from "./event-row";

const LINKED_EVENTS = 200;

/** One decision from start to end. A patch's story includes the escalation that it answered, and the other way round. */
export function Story({ by, id }: { by: "patch_id" | "escalation_id"; id: string }): ReactNode {
  const list = useList<AuditPage>("/audit", { [by]: id, content: true });
  const own = entriesOf(list.pages);
  const other = by === "patch_id" ? "escalation_id" : "patch_id";
  const linkedId = own.map(({ event }) => event.data[other]).findLast((value) => typeof value === "string");
  const linked = useLive<AuditPage>(linkedId ? "/audit" : null, {
    [other]: linkedId,
    content: true,
    limit: LINKED_EVENTS,
  });

  const bySeq = new Map(
    [...own, ...entriesOf(linked.data ? [linked.data] : [])].map((entry) => [entry.event.seq, entry]),
  );
  const entries = [...bySeq.values()].sort((a, b) => a.event.seq - b.event.seq);
  const first = entries[0];
  if (!list.data) return <Loading query={list} />;
  if (!first) return <Empty icon={SearchX} title="The record has no such decision" />;
  return (
    <div className="mx-auto w-full max-w-3xl py-4">
      <div className="border-b px-4 pb-3">
        <RunLink id={first.event.stream} goal={first.goal ?? "The run"} />
        <h2 className="text-lg font-semibold tracking-tight">The whole story of this decision</h2>
      </div>
      <ol aria-label="Story">
        {entries.map((entry) => (
          <EventRow key={entry.event.hash} entry={entry} inStory />
        ))}
      </ol>
      {linked.error && <Loading query={linked} />}
      <LoadMore list={list} />
    </div>
  );
}
