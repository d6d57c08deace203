"use client";

import clsx from "clsx";
import { useParams } from "next/navigation";
import { useState, type ReactNode } from "react";
import type { RunView } from "@/lib/contract/runs";
import { useAction } from "../api/queries";
import { PatchPane } from "../patch/patch-pane";
import { GraphMemory, GraphMemoryContext } from "../plan-graph/use-layout";
import { Loading } from "../ui/loading";
import { ErrorNotice } from "../ui/notice";
import { useKeys } from "../ui/use-keys";
import { useUrlState } from "../ui/use-url-state";
import { Conversation } from "./conversation";
import { PlanView } from "./plan-view";
import { RunHeader } from "./run-header";
import { ErasedRun } from "./run-privacy";
import { downloadPlan, RunRecords } from "./run-records";
import { useLiveRun } from "./use-live-run";
import { usePlan } from "./use-plan";

export function RunPage(): ReactNode {
  const { id } = useParams<{ id: string }>();
  const query = useLiveRun(id);
  return query.data ? <Run key={id} run={query.data} /> : <Loading query={query} />;
}

function Run({ run }: { run: RunView }): ReactNode {
  const [url, setUrl] = useUrlState("view", "step", "patch");
  const [memory] = useState(() => new GraphMemory());
  const [usual] = useState(() => (matchMedia("(width < 40rem)").matches ? "steps" : "graph"));
  const plan = usePlan(run, url.step || undefined);
  const download = useAction(() => downloadPlan(run));
  const view = url.patch ? "patch" : url.view || usual;
  const patchId = url.patch || run.override_id;
  const tabs = { graph: "Graph", steps: "Outline", conversation: "Conversation", ...(patchId && { patch: "Patch" }) };

  function show(tab: string): void {
    setUrl(tab === "patch" ? { patch: patchId ?? "" } : { patch: "", view: tab === usual ? "" : tab }, "push");
  }
  const other = view === "graph" ? "steps" : "graph";
  useKeys({ v: { label: `Show the ${tabs[other].toLowerCase()}`, group: "Graph", run: () => show(other) } });

  return (
    <GraphMemoryContext value={memory}>
      <RunHeader run={run} />
      <div className="flex shrink-0 flex-wrap-reverse border-b px-4">
        <nav aria-label="Views of the run" hidden={run.erased !== null} className="flex gap-4">
          {Object.entries(tabs).map(([tab, label]) => (
            <button
              key={tab}
              type="button"
              aria-current={tab === view}
              onClick={() => show(tab)}
              className={clsx(
                "-mb-px h-9 border-b-2 font-medium",
                tab === view ? "border-accent" : "border-transparent text-muted hover:text-ink",
              )}
            >
              {label}
            </button>
          ))}
        </nav>
        <RunRecords run={run} onDownload={() => download.mutate()} />
      </div>
      {download.error && (
        <div className="border-b px-4 py-2">
          <ErrorNotice error={download.error} />
        </div>
      )}
      {run.erased ? (
        <ErasedRun runId={run.id} erased={run.erased} />
      ) : view === "patch" ? (
        <PatchPane inRun key={url.patch} id={url.patch} onDecided={() => setUrl({ patch: "" })} />
      ) : view === "conversation" ? (
        <Conversation runId={run.id} />
      ) : (
        <PlanView run={run} plan={plan} asOutline={view === "steps"} />
      )}
    </GraphMemoryContext>
  );
}
