"use client";

import { useParams } from "next/navigation";
import { useCallback, type ReactNode } from "react";
import type { Timeline } from "@/lib/contract/replay";
import type { RunView } from "@/lib/contract/runs";
import { useLive } from "../api/queries";
import { isRefusedAs } from "../api/request";
import { RecordLinks } from "../audit/record-links";
import { deedOf } from "../audit/sentences";
import { VerificationStatus } from "../audit/verification";
import { ErasedRun } from "../run/run-privacy";
import { Loading } from "../ui/loading";
import { useKeys } from "../ui/use-keys";
import { useUrlState } from "../ui/use-url-state";
import { CutLine } from "../values/text";
import { Stage } from "./stage";
import { Transport } from "./transport";
import { usePosition } from "./use-position";
import { useScene } from "./use-scene";

export function ReplayPage(): ReactNode {
  const { id } = useParams<{ id: string }>();
  const query = useLive<Timeline>(`/runs/${id}/timeline`);
  return (
    <>
      <header className="flex min-h-12 shrink-0 flex-wrap items-center gap-x-4 gap-y-1 border-b px-4 py-1.5">
        <h1 className="flex min-w-0 flex-1 basis-48 gap-2 font-semibold">
          Replay {query.data && <CutLine className="font-normal text-muted">{query.data.goal}</CutLine>}
        </h1>
        <RecordLinks runId={id} current="Replay" />
      </header>
      {query.data ? <Replay key={id} runId={id} timeline={query.data} /> : <Loading query={query} />}
    </>
  );
}

function Replay({ runId, timeline }: { runId: string; timeline: Timeline }): ReactNode {
  const [position, move] = usePosition(timeline.last_seq);
  const [{ step }, setUrl] = useUrlState("step");
  const select = useCallback((id = "") => setUrl({ step: id }), [setUrl]);
  useKeys({ Escape: step ? () => select() : null });
  const query = useScene(runId, position);
  const scene = query.data;
  const entry = scene?.seq === position ? scene.entries.find(({ event }) => event.seq === position) : undefined;
  const erased = useLive<RunView>(isRefusedAs("run_erased", query.error) ? `/runs/${runId}` : null).data?.erased;
  if (erased) return <ErasedRun runId={runId} erased={erased} />;
  return (
    <>
      <VerificationStatus runId={runId} />
      <div aria-busy={query.isFetching} className="relative flex min-h-0 flex-1 flex-col">
        {scene ? <Stage scene={scene} stepId={step} onSelect={select} onMove={move} /> : <Loading query={query} />}
        {scene && !entry && (
          <p className="card absolute top-2 left-2 z-10 px-2 py-1 text-xs text-muted shadow-xs transition-opacity delay-300 starting:opacity-0">
            Showing event {scene.seq.toLocaleString("en")} while {position.toLocaleString("en")} loads…
          </p>
        )}
      </div>
      <Transport
        timeline={timeline}
        position={position}
        shown={entry && `${entry.event.actor.name} ${deedOf(entry)}`}
        onMove={move}
      />
    </>
  );
}
