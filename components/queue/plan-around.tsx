import clsx from "clsx";
import { useRouter } from "next/navigation";
import { useMemo, type ReactNode } from "react";
import type { RunView } from "@/lib/contract/runs";
import { count } from "@/lib/core/text";
import { withParams } from "../api/request";
import { graphStepsOf } from "../plan-graph/graph-step";
import { linksOf, nearest } from "../plan-graph/links";
import { PlanGraph } from "../plan-graph/plan-graph";
import { Section } from "../ui/section";

const MOST_STEPS = 12;

export function PlanAround({ run, stepId }: { run: RunView; stepId: string | null }): ReactNode {
  const router = useRouter();
  const steps = useMemo(() => {
    const all = graphStepsOf(run);
    if (all.length <= MOST_STEPS || stepId === null) return all.slice(-MOST_STEPS);
    const near = nearest(stepId, linksOf(run.steps, run.open), MOST_STEPS);
    return all.filter((step) => near.has(step.definition.id));
  }, [run, stepId]);
  if (steps.length === 0) return null;
  // Branches and their names need the room of a tree.
  const isTree = run.backtracks.length > 0 || steps.some(({ definition }) => definition.branches);

  return (
    <Section
      title={run.open ? "The calls so far" : "The plan around it"}
      aside={`${run.finished_step_count.toLocaleString("en")} of ${count(run.step_count, "step")} finished`}
    >
      <div className={clsx("card overflow-hidden", isTree ? "h-96" : "h-56")}>
        <PlanGraph
          inline
          label="The plan around the step"
          direction={isTree ? "down" : "right"}
          steps={steps}
          open={run.open}
          selectedId={stepId ?? steps.at(-1)?.definition.id}
          onSelect={(step) => step !== undefined && router.push(withParams(`/runs/${run.id}`, { step }))}
        />
      </div>
    </Section>
  );
}
