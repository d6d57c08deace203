import { SearchX } from "lucide-react";
import type { ReactNode } from "react";
import type { AuditPage } from "@/lib/contract/audit";
import { useList } from "../api/queries";
import { RunLink } from "../run/run-link";
import { Empty } from "../ui/empty";
import { Loading, LoadMore } from "../ui/loading";
import { entriesOf } from "./entry";
import { EventRow } from "./event-row";
import { StorySummary } from "./story-summary";

/** One decision from start to end, by the id of its patch or its escalation. */
export function Story({ id }: { id: string }): ReactNode {
  const list = useList<AuditPage>("/audit", { story: id, content: true, limit: 200 });
  const entries = entriesOf(list.pages);
  const first = entries[0];
  if (!list.data) return <Loading query={list} />;
  if (!first) return <Empty icon={SearchX} title="The record has no such decision" />;
  return (
    <div className="mx-auto w-full max-w-3xl pt-2 pb-6">
      <div className="px-4 pb-3">
        <RunLink id={first.event.stream} goal={first.goal ?? "The run"} />
        <h2 className="mb-3 text-lg font-semibold tracking-tight">The whole story of this decision</h2>
        {!list.hasMore && <StorySummary entries={entries} id={id} />}
      </div>
      <ol aria-label="Story">
        {entries.map((entry) => (
          <EventRow key={entry.event.hash} entry={entry} view="story" />
        ))}
      </ol>
      <LoadMore list={list} />
    </div>
  );
}
