import { useMemo, type DOMAttributes } from "react";
import type { RunView } from "@/lib/contract/runs";
import type { Picture } from "../plan-graph/folds";
import { graphStepsOf } from "../plan-graph/graph-step";
import { linksAmong } from "../plan-graph/link-marks";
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
  const whole = useMemo(() => {
    const steps = graphStepsOf(run);
    return { steps, links: linksAmong(steps, run.open) };
  }, [run]);
  const [hovered, hover] = useHover();
  return { whole, hover, folding: useFolding(whole, run.open, selectedId, hovered) };
}
