import type { Viewport } from "@xyflow/react";
import { createContext, useState } from "react";
import { adaptLayout } from "./adapt-layout";
import type { Folds } from "./folds";
import { layOut, type Direction, type Layout } from "./layout";
import type { Ends } from "./links";

/** So many new steps are fitted in around the old ones, even where those are fewer. */
const FEW = 20;

export interface Shape {
  ids: string[];
  links: Ends[];
  folds: Folds;
  direction: Direction;
}

export interface Laid extends Shape, Layout {
  /** The same for all layouts that were adapted one from another. */
  lineage: symbol;
}

/** How a page last showed its graph, so that a diff, and the graph after it, start from the same picture. */
export class GraphMemory {
  laid?: Laid;
  viewport?: Viewport;

  keep(seen: { laid: Laid } | { viewport: Viewport }): void {
    Object.assign(this, seen);
  }
}
export const GraphMemoryContext = createContext<GraphMemory | null>(null);

/** The very same layout for as long as the shape is the same. */
export function useLayout(shape: Shape, start: Laid | undefined): Laid {
  const [laid, setLaid] = useState(() => next(start, shape));
  const now = next(laid, shape);
  if (now !== laid) setLaid(now);
  return now;
}

function next(before: Laid | undefined, shape: Shape): Laid {
  const { ids, links, folds, direction } = shape;
  if (before?.folds === folds && before.direction === direction) {
    if (sameSteps(before, shape)) return before;
    const kept = ids.filter((id) => before.positions.has(id)).length;
    if (kept * 2 > before.ids.length && ids.length - kept <= Math.max(FEW, kept))
      return { ...before, ...shape, ...adaptLayout(before, ids, links, direction) };
  }
  return { ...shape, ...layOut(ids, links, direction), lineage: Symbol() };
}

function sameSteps(left: Shape, right: Shape): boolean {
  return (
    left.ids.length === right.ids.length &&
    left.links.length === right.links.length &&
    left.ids.every((id, index) => id === right.ids[index]) &&
    left.links.every(({ from, to }, index) => from === right.links[index]?.from && to === right.links[index].to)
  );
}
