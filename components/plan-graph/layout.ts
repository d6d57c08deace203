import { Graph, layout as layOutGraph } from "@dagrejs/dagre";
import { keyOf, type Ends } from "./links";

export const NODE = { width: 216, height: 54 };
export const GAP = { across: 28, along: 44 };

// Dagre's time grows steeply with size: past this, it would stall the page.
const MOST_FOR_DAGRE = { steps: 150, links: 300 };

export type Direction = "down" | "right";
export interface Point {
  x: number;
  y: number;
}

export interface Layout {
  /** Top left corners, on rows that are evenly spaced. */
  positions: Map<string, Point>;
  /** The way round the steps between, for links that pass some; by the link's key. */
  bends: Map<string, Point[]>;
}

export function isLarge(steps: number, links: number): boolean {
  return steps > MOST_FOR_DAGRE.steps || links > MOST_FOR_DAGRE.links;
}

/** Depends on the plan's shape alone, so that nothing moves when states change. */
export function layOut(ids: string[], links: Ends[], direction: Direction): Layout {
  return isLarge(ids.length, links.length) ? inBands(ids, links) : withDagre(ids, links, direction);
}

function withDagre(ids: string[], links: Ends[], direction: Direction): Layout {
  // Dagre keys plain objects by name, and a step may be named `constructor`.
  const names = new Map(ids.map((id, index) => [id, `n${index}`]));
  const nameOf = (id: string): string => names.get(id) ?? "";
  const graph = new Graph().setGraph({
    rankdir: direction === "down" ? "TB" : "LR",
    nodesep: GAP.across,
    ranksep: GAP.along,
  });
  for (const id of ids) graph.setNode(nameOf(id), { ...NODE });
  for (const { from, to } of links) graph.setEdge(nameOf(from), nameOf(to), {});
  layOutGraph(graph);

  return {
    positions: new Map(
      ids.map((id) => {
        const { x, y } = graph.node(nameOf(id)) as Point;
        return [id, { x: x - NODE.width / 2, y: y - NODE.height / 2 }];
      }),
    ),
    // Points alternate between the gaps and the rows of steps, from one end of the link to the other.
    bends: new Map(
      links.map((link) => [
        keyOf(link),
        (graph.edge(nameOf(link.from), nameOf(link.to)) as { points: Point[] }).points
          .slice(1, -1)
          .filter((_, index) => index % 2 === 1),
      ]),
    ),
  };
}

/** A band for each depth, wrapped into rows so that the whole is about as wide as it is tall. Takes linear time. */
function inBands(ids: string[], links: Ends[]): Layout {
  const columns = Math.ceil(Math.sqrt(ids.length / 2));
  const positions = new Map<string, Point>();
  let row = 0;
  let wrapped = false;
  for (const band of byDepth(ids, links)) {
    // An empty row sets a band of several rows apart.
    if (row > 0 && (wrapped || band.length > columns)) row++;
    wrapped = band.length > columns;
    const indent = (columns - Math.min(columns, band.length)) / 2;
    band.forEach((id, index) => {
      positions.set(id, {
        x: (indent + (index % columns)) * (NODE.width + GAP.across),
        y: (row + Math.floor(index / columns)) * (NODE.height + GAP.along),
      });
    });
    row += Math.ceil(band.length / columns);
  }
  return { positions, bends: new Map() };
}

function byDepth(ids: string[], links: Ends[]): string[][] {
  const unmet = new Map(ids.map((id) => [id, 0]));
  const followers = new Map(ids.map((id) => [id, [] as string[]]));
  for (const { from, to } of links) {
    unmet.set(to, (unmet.get(to) ?? 0) + 1);
    followers.get(from)?.push(to);
  }
  const bands: string[][] = [];
  for (let band = ids.filter((id) => unmet.get(id) === 0); band.length > 0;) {
    bands.push(band);
    band = band
      .flatMap((id) => followers.get(id) ?? [])
      .filter((id) => unmet.set(id, (unmet.get(id) ?? 0) - 1).get(id) === 0);
  }
  // A diff draws the old and the new plan as one, and together they can form a cycle.
  return [...bands, ids.filter((id) => unmet.get(id) !== 0)];
}
