import { keepPreviousData, useQuery, type UseQueryResult } from "@tanstack/react-query";
import { useState } from "react";
import type { AuditPage } from "@/lib/contract/audit";
import type { Frame } from "@/lib/contract/replay";
import { get } from "../api/request";
import { entriesOf, type Entry } from "../audit/entry";

const EVENTS_EACH_SIDE = 4;

/** The past does not change, but a frame of a large plan is too large to keep many of. */
export const OF_THE_PAST = {
  placeholderData: keepPreviousData,
  staleTime: Infinity,
  gcTime: 5000,
  refetchInterval: false,
} as const;

export interface Scene extends Frame {
  /** The event at `seq`, and its neighbours. */
  entries: Entry[];
}

/** The run at a position. One scene loads at a time, so a dragged slider skips the positions that it passes meanwhile. */
export function useScene(runId: string, position: number): UseQueryResult<Scene> {
  const [seq, setSeq] = useState(position);
  const query = useQuery({ queryKey: ["scene", runId, seq], queryFn: () => loadScene(runId, seq), ...OF_THE_PAST });
  if (seq !== position && !query.isFetching) setSeq(position);
  return query;
}

async function loadScene(runId: string, seq: number): Promise<Scene> {
  const around = { from_seq: Math.max(1, seq - EVENTS_EACH_SIDE), to_seq: seq + EVENTS_EACH_SIDE };
  const [frame, page] = await Promise.all([
    get<Frame>(`/runs/${runId}/replay`, { seq, outputs: false }),
    get<AuditPage>("/audit", { run_id: runId, ...around, content: true }),
  ]);
  return { ...frame, entries: entriesOf([page]) };
}
