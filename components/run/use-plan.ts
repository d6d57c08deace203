import { useMemo, useState, type DOMAttributes } from "react";
import type { RunView } from "@/lib/contract/runs";
import type { Picture } from "../plan-graph/folds";
import { graphStepsOf } from "../plan-graph/graph-step";
import { withMarks } from "../plan-graph/link-marks";
import { linksOf } from "../plan-graph/links";
import { useFolding, type Folding } from "../plan-graph/use-folding";
import { useHover } from "../ui/use-hover";

export interface Plan {
  whole: Picture;
  folding: Folding;
  /** For the element that shows the plan, which holds still under a mouse. */
  hover: DOMAttributes<HTMLElement>;
}

/** The run's plan as it is drawn. It is kept above the page's tabs, so that its folds outlast a look at a patch. */
export function usePlan(run: RunView, selectedId: string | undefined): Plan {
  // Only a patch or a new call changes the links, and a large plan has thousands.
  const [wired, setWired] = useState(run);
  if (wired.plan_version !== run.plan_version || wired.steps.length !== run.steps.length) setWired(run);
  const links = useMemo(() => linksOf(wired.steps, wired.open), [wired]);
  const whole = useMemo(() => {
    const steps = graphStepsOf(run);
    return { steps, links: withMarks(links, steps) };
  }, [run, links]);
  const [hovered, hover] = useHover();
  return { whole, hover, folding: useFolding(whole, run.open, selectedId, hovered) };
}
