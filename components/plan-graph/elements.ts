import { MarkerType, Position } from "@xyflow/react";
import { clip } from "@/lib/core/text";
import { titleOf, type GraphStep } from "./graph-step";
import { isLarge, NODE, type Direction, type Layout } from "./layout";
import { LINK_LOOK, type LinkEdgeType } from "./link-edge";
import type { Link } from "./links";
import type { StepNodeType } from "./step-node";

const MOST_LINKS_OF_ONE_STEP = 200;

// With its size and handles given, a node need not be measured, so one that is out of sight is never drawn.
const FRAME = {
  down: frame([Position.Top, NODE.width / 2, 0], [Position.Bottom, NODE.width / 2, NODE.height]),
  right: frame([Position.Left, 0, NODE.height / 2], [Position.Right, NODE.width, NODE.height / 2]),
};

type Port = [position: Position, x: number, y: number];

function frame(
  [targetPosition, targetX, targetY]: Port,
  [sourcePosition, sourceX, sourceY]: Port,
): Partial<StepNodeType> {
  return {
    ...NODE,
    measured: NODE,
    targetPosition,
    sourcePosition,
    handles: [
      { type: "target", position: targetPosition, x: targetX, y: targetY },
      { type: "source", position: sourcePosition, x: sourceX, y: sourceY },
    ],
  };
}

export interface Drawing {
  steps: GraphStep[];
  links: Link[];
  layout: Layout;
  direction: Direction;
  open: boolean;
  selectedId: string | undefined;
}

export function nodesOf({ steps, layout, direction, open, selectedId }: Drawing): StepNodeType[] {
  return steps.map(({ definition, look, caption, weight, note }) => {
    const { id, tool } = definition;
    const title = titleOf(definition, open);
    const chosen = id === selectedId;
    return {
      ...FRAME[direction],
      id,
      type: "step",
      position: layout.positions.get(id) ?? { x: 0, y: 0 },
      data: { title, tool, look, caption, weight, note, chosen },
      ariaRole: "button",
      ariaLabel: `${clip(title, 100)}, ${caption}${note === undefined ? "" : `: ${clip(note, 200)}`}`,
      domAttributes: {
        "aria-pressed": chosen,
        "aria-roledescription": "step",
        title: clip(note === undefined ? title : `${title}: ${note}`, 300),
      },
    };
  });
}

/** In a large plan, thousands of crossing lines say nothing, so only the selected step's links are drawn. */
export function edgesOf({ steps, links, layout, selectedId }: Drawing): LinkEdgeType[] {
  const byId = new Map(steps.map((step) => [step.definition.id, step]));
  const large = isLarge(steps.length, links.length);
  const shown = large
    ? links.filter(({ from, to }) => from === selectedId || to === selectedId).slice(0, MOST_LINKS_OF_ONE_STEP)
    : links;
  return shown.map(({ from, to, kind, label }, index) => {
    const { style } = LINK_LOOK[kind];
    const faded =
      label === undefined && [from, to].some((id) => ["faint", "struck"].includes(byId.get(id)?.weight ?? ""));
    // An arrowhead grows with its line.
    const head = Number(style.strokeWidth) < 2 ? 14 : 11;
    return {
      id: JSON.stringify([from, to]),
      type: "link",
      source: from,
      target: to,
      data: { bends: layout.bends[index] ?? [] },
      label: label ?? (kind === "branch" ? clip(byId.get(to)?.definition.branch ?? "", 24) : undefined),
      style: faded || large ? { ...style, opacity: 0.5 } : style,
      markerEnd: { type: MarkerType.ArrowClosed, color: style.stroke, width: head, height: head },
    };
  });
}
