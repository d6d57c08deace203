import { useMemo, type ReactNode } from "react";
import { GraphCanvas, type GraphProps } from "./graph-canvas";
import type { GraphStep } from "./graph-step";
import { linksAmong } from "./link-marks";

/** Some steps with the links among them, to look at. Fills its parent. */
export function PlanGraph({ steps, ...props }: GraphProps & { steps: GraphStep[] }): ReactNode {
  const picture = useMemo(() => ({ steps, links: linksAmong(steps, props.open) }), [steps, props.open]);
  return <GraphCanvas {...props} picture={picture} />;
}
