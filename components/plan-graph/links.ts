import type { JsonObject } from "@/lib/core/json";
import { decisionPoints, sortSteps } from "@/lib/core/plan/graph";
import { sourcesOf } from "@/lib/core/plan/references";
import type { StepDefinition } from "@/lib/core/plan/step";

export interface Link {
  from: string;
  to: string;
  /**
   * `data`: reads its output. `order`: only waits. `branch`: is chosen by it. `sequence`: was called after it.
   * As the run goes on, `spread`: carries an output that is in doubt. `left` and `taken`: the two sides of a backtrack.
   * In a diff, `added` and `removed`.
   */
  kind: "data" | "order" | "branch" | "sequence" | "spread" | "left" | "taken" | "added" | "removed";
  label?: string;
  /** It is drawn over the plan, and has no say in the layout. */
  aside?: boolean;
}

export type Ends = Pick<Link, "from" | "to">;

/** No id holds a line break. */
export function keyOf({ from, to }: Ends): string {
  return `${from}\n${to}`;
}

// A live run keeps its list of links from one state to the next, so what follows from it is worked out once.
const indexes = { to: new WeakMap<Ends[], unknown>(), from: new WeakMap<Ends[], unknown>() };
const orders = new WeakMap<Ends[], { ids: string[]; order: string[] }>();

function linksBy<Each extends Ends>(end: keyof Ends, links: Each[]): ReadonlyMap<string, Each[]> {
  if (!indexes[end].has(links)) {
    const index = new Map<string, Each[]>();
    for (const link of links) (index.get(link[end]) ?? index.set(link[end], []).get(link[end]))?.push(link);
    indexes[end].set(links, index);
  }
  return indexes[end].get(links) as Map<string, Each[]>;
}

export function linksInto<Each extends Ends>(links: Each[]): ReadonlyMap<string, Each[]> {
  return linksBy("to", links);
}

export function linksOutOf<Each extends Ends>(links: Each[]): ReadonlyMap<string, Each[]> {
  return linksBy("from", links);
}

/** The ids in their own order, except that each stands after those that lead to it. */
export function inOrder(ids: string[], links: Ends[]): readonly string[] {
  const last = orders.get(links);
  if (last?.ids.length === ids.length && last.ids.every((id, index) => id === ids[index])) return last.order;
  const into = linksInto(links);
  const { order } = sortSteps(new Map(ids.map((id) => [id, into.get(id)?.map(({ from }) => from) ?? []])));
  orders.set(links, { ids, order });
  return order;
}

// A live run keeps the arguments of the steps that did not change, so each is searched once.
const sources = new WeakMap<JsonObject, string[]>();

export function readsOf({ args }: StepDefinition): string[] {
  let ids = sources.get(args);
  if (!ids) sources.set(args, (ids = sourcesOf(args)));
  return ids;
}

/** One link for each pair of steps, of the strongest kind. The calls of an open run have only their sequence. */
export function linksOf(steps: StepDefinition[], open: boolean): Link[] {
  if (open) {
    return steps.flatMap((step, index): Link[] => {
      const before = steps[index - 1];
      return before ? [{ from: before.id, to: step.id, kind: "sequence" }] : [];
    });
  }
  const deciders = decisionPoints(steps);
  const branchOf = new Map<string, string | undefined>();
  for (const { id, branch } of steps) branchOf.set(id, branch);

  const links: Link[] = [];
  for (const step of steps) {
    const kinds = new Map<string, Link["kind"]>();
    for (const id of step.depends_on) kinds.set(id, "order");
    for (const id of readsOf(step)) kinds.set(id, "data");
    const decider = step.branch === undefined ? undefined : deciders.get(step.branch);
    if (decider !== undefined && ![...kinds.keys()].some((id) => branchOf.get(id) === step.branch))
      kinds.set(decider, "branch");
    for (const [from, kind] of kinds) if (branchOf.has(from)) links.push({ from, to: step.id, kind });
  }
  return links;
}

/** The ids nearest to one step along the links, itself first, up to `most`. */
export function nearest(id: string, links: Link[], most: number): Set<string> {
  const found = new Set([id]);
  for (const current of found) {
    for (const { from, to } of links) {
      if (found.size >= most) return found;
      if (from === current) found.add(to);
      if (to === current) found.add(from);
    }
  }
  return found;
}
