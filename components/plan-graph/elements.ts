import { MarkerType, Position } from "@xyflow/react";
import { sameJson } from "@/lib/core/json";
import { clip } from "@/lib/core/text";
import type { Picture } from "./folds";
import { titleOf, type GraphStep } from "./graph-step";
import { isLarge, NODE, type Direction, type Layout, type Point } from "./layout";
import { LINK_LOOK, type LinkEdgeType } from "./link-edge";
import { keyOf, type Link } from "./links";
import { Rows } from "./rows";
import type { StepNodeType } from "./step-node";

const MOST_LINKS = { ofOneStep: 200, marked: 200, betweenTwoRows: 40 };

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
  const handle = { width: 0, height: 0 };
  return {
    ...NODE,
    measured: NODE,
    targetPosition,
    sourcePosition,
    handles: [
      { ...handle, type: "target", position: targetPosition, x: targetX, y: targetY },
      { ...handle, type: "source", position: sourcePosition, x: sourceX, y: sourceY },
    ],
  };
}

/** React Flow puts a node's id into a selector as it is, and a step's id may hold quotes. */
export const nodeIdOf = encodeURIComponent;
export const stepIdOf = decodeURIComponent;

export interface Drawing extends Picture {
  layout: Layout;
  direction: Direction;
  open: boolean;
  selectedId: string | undefined;
  matches: ReadonlySet<string> | undefined;
  editable: boolean;
  /** The key of the link that a person has picked. */
  chosenLink: string | undefined;
}

export function isMatch(step: GraphStep, matches: ReadonlySet<string> | undefined): boolean {
  return !!matches?.size && (step.folded ?? [step]).some(({ definition }) => matches.has(definition.id));
}

/** Makes nodes and edges. One that would look the same is the same object as last time, and so is not drawn again. */
export class Elements {
  private readonly nodes = new Map<string, StepNodeType>();
  private readonly edges = new Map<string, { edge: LinkEdgeType; traits: unknown[] }>();
  private lastEdges: LinkEdgeType[] = [];

  nodesOf({ steps, layout, direction, open, selectedId, matches }: Drawing): StepNodeType[] {
    return steps.map((step) => {
      const { definition, look, caption, weight, note } = step;
      const { id, tool } = definition;
      const position = layout.positions.get(id) ?? { x: 0, y: 0 };
      const title = titleOf(definition, open);
      const [chosen, found, fold] = [id === selectedId, isMatch(step, matches), step.folded !== undefined];
      const data = { title, tool, look, caption, weight, note, chosen, found, fold };
      const last = this.nodes.get(id);
      if (last?.position === position && sameFields(last.data, data)) return last;
      const node: StepNodeType = {
        ...FRAME[direction],
        id: nodeIdOf(id),
        type: "step",
        position,
        data,
        ariaRole: "button",
        ariaLabel: `${clip(title, 100)}, ${caption}${note === undefined ? "" : `: ${clip(note, 200)}`}`,
        domAttributes: {
          ...(fold ? { "aria-expanded": false } : { "aria-pressed": chosen }),
          "aria-roledescription": fold ? "fold" : "step",
          title: clip(note === undefined ? title : `${title}: ${note}`, 300),
        },
      };
      this.nodes.set(id, node);
      return node;
    });
  }

  edgesOf(drawing: Drawing): LinkEdgeType[] {
    const { steps, links, layout, direction, open } = drawing;
    const byId = new Map<string, GraphStep>();
    for (const step of steps) byId.set(step.definition.id, step);
    const large = isLarge(steps.length, links.length);
    const rows = new Rows(direction, large ? [] : layout.positions.values());
    const lanes = ({ from, to }: Link): Point[] | undefined => {
      const [start, end] = [layout.positions.get(from), layout.positions.get(to)];
      return large || !start || !end ? undefined : rows.lanes(start, end);
    };

    const edges = (large ? legibleLinks(drawing, rows) : links).flatMap((link) => {
      const [from, to] = [byId.get(link.from), byId.get(link.to)];
      if (!from || !to) return [];
      const key = keyOf(link);
      const label = link.label ?? (link.kind === "branch" ? clip(to.definition.branch ?? "", 24) : undefined);
      const isChange = link.kind === "added" || link.kind === "removed";
      const faded = link.label === undefined && !isChange && (isOutOfPlay(from) || isOutOfPlay(to));
      const editable = drawing.editable && !from.folded && !to.folded;
      const chosen = key === drawing.chosenLink;
      const [fromTitle, toTitle] = [titleOf(from.definition, open), titleOf(to.definition, open)];
      const bends = layout.bends.get(key) ?? lanes(link);
      const traits = [link.kind, label, faded, editable, chosen, fromTitle, toTitle];
      const last = this.edges.get(key);
      if (last?.traits.every((trait, index) => trait === traits[index]) && sameJson(last.edge.data?.bends, bends))
        return last.edge;

      const { style, label: meaning } = LINK_LOOK[link.kind];
      // An arrowhead grows with its line.
      const head = chosen ? 8 : Number(style.strokeWidth) < 2 ? 14 : 11;
      const edge: LinkEdgeType = {
        id: nodeIdOf(key),
        type: "link",
        source: nodeIdOf(link.from),
        target: nodeIdOf(link.to),
        data: { link, bends, editable },
        label,
        ariaLabel: `${meaning}: ${clip(fromTitle, 100)} to ${clip(toTitle, 100)}`,
        className: editable ? "cursor-pointer" : undefined,
        reconnectable: editable && link.kind === "order" && "target",
        zIndex: chosen ? 0 : -1,
        style: chosen ? { ...style, strokeWidth: 3 } : faded ? { ...style, opacity: 0.5 } : style,
        markerEnd: { type: MarkerType.ArrowClosed, color: style.stroke, width: head, height: head },
      };
      this.edges.set(key, { edge, traits });
      return edge;
    });
    // React Flow indexes every edge of a new list, even if none of them is new.
    if (edges.length !== this.lastEdges.length || edges.some((edge, index) => edge !== this.lastEdges[index]))
      this.lastEdges = edges;
    return this.lastEdges;
  }
}

function sameFields<Fields extends object>(left: Fields, right: Fields): boolean {
  for (const key in left) if (left[key] !== right[key]) return false;
  return true;
}

function isOutOfPlay({ weight }: GraphStep): boolean {
  return weight === "faint" || weight === "struck";
}

/** Thousands of crossing lines say nothing. A large plan keeps its short links, its marks and the selected step's. */
function legibleLinks({ links, layout: { positions }, selectedId }: Drawing, rows: Rows): Link[] {
  const short = new Map<number, Link[]>();
  const own: Link[] = [];
  const marked: Link[] = [];
  for (const link of links) {
    const [from, to] = [positions.get(link.from), positions.get(link.to)];
    if (link.from === selectedId || link.to === selectedId) own.push(link);
    else if (link.kind !== "data" && link.kind !== "order" && link.kind !== "sequence") marked.push(link);
    if (!from || !to || rows.rowOf(to) !== rows.rowOf(from) + 1) continue;
    (short.get(rows.rowOf(to)) ?? short.set(rows.rowOf(to), []).get(rows.rowOf(to)))?.push(link);
  }
  const uncrowded = [...short.values()].filter((gap) => gap.length <= MOST_LINKS.betweenTwoRows).flat();
  return [...new Set([...uncrowded, ...marked.slice(0, MOST_LINKS.marked), ...own.slice(0, MOST_LINKS.ofOneStep)])];
}
