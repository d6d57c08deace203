import { useMemo, useState, type ReactNode } from "react";
import type { PatchView } from "@/lib/contract/patches";
import type { StepChange } from "@/lib/core/patch/patch";
import { count } from "@/lib/core/text";
import { useLiveRun } from "../run/use-live-run";
import { PlanGraph } from "../plan-graph/plan-graph";
import { Loading } from "../ui/loading";
import { Batched, Section } from "../ui/section";
import { Text } from "../values/text";
import { diffSteps } from "./diff-steps";
import { isGrave, StepChangeCard } from "./step-change";
import { ValueDiff } from "./value-diff";

const SURELY_DRAWN = 50;

/** What the patch itself changes comes first, then the grave calls that follow from it, then the rest. */
function rank(change: StepChange): number {
  return change.change !== "affected" ? 0 : isGrave(change) ? 1 : 2;
}

export function PatchDiff({ patch, diff }: { patch: PatchView; diff: NonNullable<PatchView["diff"]> }): ReactNode {
  const runQuery = useLiveRun(patch.run_id);
  const run = runQuery.data;
  const [selectedId, setSelectedId] = useState<string>();
  const [pickedId, setPickedId] = useState<string>();
  const steps = useMemo(() => run && diffSteps(run, patch), [run, patch]);
  const changes = useMemo(() => diff.steps.toSorted((a, b) => rank(a) - rank(b)), [diff]);
  // A step that is picked on the graph must be among the cards that are drawn.
  const far = changes.slice(SURELY_DRAWN).find(({ step_id }) => step_id === pickedId);
  const listed = far ? [far, ...changes.filter((change) => change !== far)] : changes;
  const untouched = patch.impact_assessment?.unaffected_steps.length ?? 0;

  return (
    <Section
      title={patch.status === "stale" ? "What it would have changed" : "What changes"}
      aside={`${count(changes.length, "step")} affected, ${untouched.toLocaleString("en")} untouched`}
    >
      <div className="grid items-start gap-3 @2xl:grid-cols-2">
        <div className="card h-80 overflow-hidden @max-2xl:order-last @2xl:sticky @2xl:top-3 @2xl:h-[27rem]">
          {run && steps ? (
            <PlanGraph
              inline
              label="The plan with this patch"
              steps={steps}
              open={run.open}
              selectedId={selectedId}
              onSelect={(id) => {
                setSelectedId(id);
                setPickedId(id);
              }}
            />
          ) : (
            <Loading query={runQuery} />
          )}
        </div>
        <ul aria-label="Changes" className="card min-w-0 divide-y overflow-hidden">
          {diff.goal && (
            <RunChange title="Goal">
              <ValueDiff {...diff.goal} />
            </RunChange>
          )}
          {diff.constraints && (
            <RunChange title="Constraints">
              <ValueDiff {...diff.constraints} />
            </RunChange>
          )}
          {diff.guidance.map(({ text }, index) => (
            <RunChange key={index} title="The agent will be told">
              <Text>{text}</Text>
            </RunChange>
          ))}
          <Batched items={listed}>
            {(change) => (
              <StepChangeCard
                key={change.step_id}
                change={change}
                open={run?.open ?? false}
                selected={change.step_id === selectedId}
                onSelect={() => setSelectedId(change.step_id === selectedId ? undefined : change.step_id)}
              />
            )}
          </Batched>
        </ul>
      </div>
    </Section>
  );
}

function RunChange({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <li className="space-y-1.5 px-3 py-2.5">
      <p className="font-medium">{title}</p>
      {children}
    </li>
  );
}
