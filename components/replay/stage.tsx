import clsx from "clsx";
import { Workflow } from "lucide-react";
import { memo, useMemo, type ReactNode } from "react";
import { count } from "@/lib/core/text";
import { EventRow } from "../audit/event-row";
import { Sentence } from "../audit/sentence";
import { graphStepsOf } from "../plan-graph/graph-step";
import { PlanGraph } from "../plan-graph/plan-graph";
import { Badge } from "../ui/badge";
import { Empty } from "../ui/empty";
import { RUN_STATUS } from "../ui/looks";
import { StepThen } from "./step-then";
import type { Scene } from "./use-scene";

interface StageProps {
  scene: Scene;
  stepId: string;
  onSelect: (stepId: string | undefined) => void;
  onMove: (seq: number) => void;
}

/** The graph as it was, beside the event that left it so. It is not drawn again while only the slider moves. */
export const Stage = memo(function Stage({ scene, stepId, onSelect, onMove }: StageProps): ReactNode {
  const { run, seq, entries } = scene;
  const steps = useMemo(() => graphStepsOf(run), [run]);
  const entry = entries.find(({ event }) => event.seq === seq);
  const { step_id, step_ids } = entry?.event.data ?? {};
  const focus = stepId || (Array.isArray(step_ids) ? step_ids[0] : step_id);
  return (
    <div className="relative min-h-0 flex-1 overflow-y-auto lg:grid lg:grid-cols-[minmax(0,1fr)_26rem] lg:grid-rows-[minmax(0,1fr)] lg:overflow-hidden">
      <div className="flex flex-col max-lg:h-[36dvh]">
        {steps.length === 0 ? (
          <Empty icon={Workflow} title="No steps yet at this event" />
        ) : (
          <PlanGraph
            label="The plan as it was"
            steps={steps}
            open={run.open}
            selectedId={run.steps.find(({ id }) => id === focus)?.id}
            onSelect={onSelect}
          />
        )}
      </div>
      <div className="relative max-lg:border-t lg:overflow-y-auto lg:border-l">
        <p className="flex flex-wrap items-center gap-x-3 gap-y-1 border-b px-4 py-2 text-xs text-muted">
          <Badge look={RUN_STATUS[run.status]} />
          <span>
            {run.finished_step_count.toLocaleString("en")} of {count(run.step_count, "step")} finished
          </span>
          <span>Plan version {run.plan_version}</span>
        </p>
        {stepId ? (
          <>
            <p className="border-b px-4 py-2.5">{entry && <Sentence entry={entry} />}</p>
            <StepThen key={stepId} scene={scene} stepId={stepId} onClose={() => onSelect(undefined)} />
          </>
        ) : (
          <>
            <ol aria-label="This event">{entry && <EventRow key={seq} entry={entry} view="replay" />}</ol>
            <Neighbours scene={scene} onMove={onMove} />
          </>
        )}
      </div>
    </div>
  );
});

function Neighbours({ scene: { seq, entries }, onMove }: Pick<StageProps, "scene" | "onMove">): ReactNode {
  return (
    <section className="p-2">
      <h2 className="px-2 py-1 text-xs font-medium text-muted">Before and after</h2>
      <ol>
        {entries.map((entry) => (
          <li key={entry.event.seq}>
            <button
              type="button"
              aria-current={entry.event.seq === seq}
              onClick={() => onMove(entry.event.seq)}
              className={clsx(
                "flex w-full gap-2.5 rounded-md px-2 py-1.5 text-left text-xs",
                entry.event.seq === seq ? "bg-accent-soft ring-1 ring-accent/40" : "hover:bg-subtle",
                entry.event.seq > seq && "text-muted",
              )}
            >
              <span className="min-w-5 shrink-0 text-right text-muted tabular-nums">{entry.event.seq}</span>
              <span className="line-clamp-2 min-w-0">
                <Sentence entry={entry} />
              </span>
            </button>
          </li>
        ))}
      </ol>
    </section>
  );
}
