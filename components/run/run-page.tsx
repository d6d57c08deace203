"use client";

import clsx from "clsx";
import { Workflow } from "lucide-react";
import { useParams } from "next/navigation";
import { useMemo, type ReactNode } from "react";
import type { PatchView } from "@/lib/contract/patches";
import type { RunView } from "@/lib/contract/runs";
import { mayDecide } from "@/lib/core/actor";
import { useMe } from "../api/me";
import { useRun } from "../api/queries";
import { OverrideBox } from "../patch/override-box";
import { PatchPane } from "../patch/patch-pane";
import { graphStepsOf } from "../plan-graph/graph-step";
import { PlanGraph } from "../plan-graph/plan-graph";
import { Button } from "../ui/button";
import { Empty } from "../ui/empty";
import { Loading } from "../ui/loading";
import { useKeys } from "../ui/use-keys";
import { useUrlState } from "../ui/use-url-state";
import { Conversation } from "./conversation";
import { RunHeader } from "./run-header";
import { RunOverview } from "./run-overview";
import { StepList } from "./step-list";
import { StepPanel } from "./step-panel";

export function RunPage(): ReactNode {
  const { id } = useParams<{ id: string }>();
  const query = useRun(id);
  return query.data ? <Run key={id} run={query.data} /> : <Loading query={query} />;
}

function Run({ run }: { run: RunView }): ReactNode {
  const [url, setUrl] = useUrlState("view", "step", "patch");
  const view = url.patch ? "patch" : url.view || "graph";
  const patchId = url.patch || run.override_id;
  const tabs = { graph: "Graph", steps: "Steps", conversation: "Conversation", ...(patchId && { patch: "Patch" }) };

  function show(tab: string): void {
    setUrl(tab === "patch" ? { patch: patchId ?? "" } : { patch: "", view: tab === "graph" ? "" : tab }, "push");
  }

  return (
    <>
      <RunHeader run={run} />
      <nav aria-label="Views of the run" className="flex shrink-0 gap-4 border-b px-4">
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
      {view === "patch" ? (
        <PatchPane inRun key={url.patch} id={url.patch} onDecided={() => setUrl({ patch: "" })} />
      ) : view === "conversation" ? (
        <Conversation runId={run.id} />
      ) : (
        <Plan run={run} asList={view === "steps"} />
      )}
    </>
  );
}

function Plan({ run, asList }: { run: RunView; asList: boolean }): ReactNode {
  const [url, setUrl] = useUrlState("step", "patch");
  const changeable = mayDecide(useMe().actor) && run.ended_at === null;
  const steps = useMemo(() => graphStepsOf(run), [run]);
  const index = run.steps.findIndex(({ id }) => id === url.step);
  const step = run.steps[index];
  const select = (id = ""): void => setUrl({ step: id });
  const showPatch = ({ id }: Pick<PatchView, "id">): void => setUrl({ patch: id }, "push");
  const move = (by: number): void => select((run.steps[Math.max(0, index + by)] ?? step)?.id);
  useKeys({ j: () => move(1), k: () => move(-1), Escape: () => select() });
  const overrideId = run.override_id;

  return (
    <div className="relative min-h-0 flex-1 overflow-y-auto lg:grid lg:grid-cols-[minmax(0,1fr)_24rem] lg:grid-rows-[minmax(0,1fr)_auto] lg:overflow-hidden">
      <div className="flex flex-col max-lg:h-[46dvh]">
        {steps.length === 0 ? (
          <Empty icon={Workflow} title="No steps yet">
            <p>Each call that the agent makes will show here.</p>
          </Empty>
        ) : asList ? (
          <StepList steps={steps} open={run.open} selectedId={step?.id} onSelect={select} />
        ) : (
          <PlanGraph label="The plan" steps={steps} open={run.open} selectedId={step?.id} onSelect={select} />
        )}
      </div>
      <section
        key={step?.id}
        aria-label={step ? "Step" : "About the run"}
        tabIndex={0}
        className="relative space-y-5 p-4 -outline-offset-2 max-lg:border-t lg:row-span-2 lg:overflow-y-auto lg:border-l"
      >
        {step ? (
          <StepPanel run={run} step={step} changeable={changeable} onPatch={showPatch} onClose={() => select()} />
        ) : (
          <RunOverview run={run} />
        )}
      </section>
      {overrideId ? (
        <div className="flex items-center justify-between gap-3 border-t bg-warn-soft px-4 py-3">
          <p className="font-medium">An open patch holds this run until it is applied or rejected.</p>
          <Button onClick={() => showPatch({ id: overrideId })}>Open the patch</Button>
        </div>
      ) : (
        changeable && (
          <div className="border-t px-4 py-3">
            <OverrideBox runId={run.id} stepId={step?.id ?? null} onStarted={showPatch} />
          </div>
        )
      )}
    </div>
  );
}
