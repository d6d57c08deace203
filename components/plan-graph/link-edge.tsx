import { BaseEdge, Position, type Edge, type EdgeProps } from "@xyflow/react";
import { memo, type CSSProperties, type ReactNode } from "react";
import { NODE, type Point } from "./layout";
import type { Link } from "./links";

export type LinkEdgeType = Edge<{ link: Link; bends: Point[] | undefined; editable: boolean }, "link">;

export const LINK_LOOK: Record<Link["kind"], { label: string; style: CSSProperties & { stroke: string } }> = {
  data: { label: "Passes data", style: { stroke: "var(--color-accent)", strokeWidth: 1.5 } },
  order: { label: "Runs after", style: { stroke: "var(--color-edge)", strokeWidth: 1.25, strokeDasharray: "4 4" } },
  branch: { label: "Branch", style: { stroke: "var(--color-warn)", strokeWidth: 1.5, strokeDasharray: "8 3 2 3" } },
  sequence: { label: "Called next", style: { stroke: "var(--color-edge)", strokeWidth: 1.25, strokeDasharray: "2 3" } },
  spread: { label: "Carries a doubtful output", style: { stroke: "var(--color-bad)", strokeWidth: 2.25 } },
  left: { label: "Branch left", style: { stroke: "var(--color-bad)", strokeWidth: 1.5, strokeDasharray: "8 3 2 3" } },
  taken: { label: "Branch taken", style: { stroke: "var(--color-good)", strokeWidth: 2, strokeDasharray: "8 3 2 3" } },
  added: { label: "Link added", style: { stroke: "var(--color-good)", strokeWidth: 2.25 } },
  removed: { label: "Link removed", style: { stroke: "var(--color-bad)", strokeWidth: 1.5, strokeDasharray: "2 4" } },
};

// Over its own step, a branch's name is clear of its neighbours' names.
const LABEL_RISE = 20;

/** Curves in the gaps between rows of steps, and runs straight through the lane that the layout kept free in each. */
export const LinkEdge = memo(function LinkEdge(props: EdgeProps<LinkEdgeType>): ReactNode {
  const down = props.sourcePosition === Position.Bottom;
  const reach = down ? { x: 0, y: NODE.height / 2 } : { x: NODE.width / 2, y: 0 };
  const curve = (from: Point, to: Point): string => {
    const middle = { x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 };
    const controls = down ? [from.x, middle.y, to.x, middle.y] : [middle.x, from.y, middle.x, to.y];
    return ` C ${controls.join(" ")} ${to.x} ${to.y}`;
  };

  let at = { x: props.sourceX, y: props.sourceY };
  let path = `M ${at.x} ${at.y}`;
  for (const bend of props.data?.bends ?? []) {
    path += curve(at, { x: bend.x - reach.x, y: bend.y - reach.y });
    at = { x: bend.x + reach.x, y: bend.y + reach.y };
    path += ` L ${at.x} ${at.y}`;
  }
  path += curve(at, { x: props.targetX, y: props.targetY });

  return (
    <BaseEdge
      path={path}
      style={props.style}
      markerEnd={props.markerEnd}
      interactionWidth={props.data?.editable ? 20 : 0}
      label={props.label}
      labelX={down ? props.targetX : (at.x + props.targetX) / 2}
      labelY={down ? props.targetY - LABEL_RISE : (at.y + props.targetY) / 2}
      labelStyle={{ fill: props.style?.stroke, fontSize: 11 }}
      labelBgStyle={{ fill: "var(--color-canvas)" }}
    />
  );
});
