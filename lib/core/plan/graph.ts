import { sourcesOf } from "./references";
import type { StepDefinition } from "./step";

/** The edges of a plan: declared order, data flow, and each branch's wait for its decision point. */
export interface Graph {
  /** Has every step, in the plan's order. Ids that name no step are left out. */
  dependencies: Map<string, string[]>;
  dependants: Map<string, string[]>;
  /** The decision point of each branch. */
  points: Map<string, string>;
}

export function graphOf(steps: readonly StepDefinition[], open = false): Graph {
  const dependants = new Map<string, string[]>();
  const points = new Map<string, string>();
  for (const step of steps) {
    dependants.set(step.id, []);
    for (const branch of step.branches ?? []) points.set(branch, step.id);
  }
  const dependencies = new Map<string, string[]>();
  for (const step of steps) {
    // The calls of an open run stand alone, and a `$from` in their arguments is plain data.
    const named = open ? [] : namedBy(step);
    const point = step.branch === undefined ? undefined : points.get(step.branch);
    const own = point === undefined || named.includes(point) ? named : [...named, point];
    const known = own.filter((id) => dependants.has(id));
    dependencies.set(step.id, known);
    for (const id of known) dependants.get(id)?.push(step.id);
  }
  return { dependencies, dependants, points };
}

// A patch looks at the old plan and the new one, which share nearly all of their definitions.
const namedIds = new WeakMap<StepDefinition, string[]>();

/** The ids that a step waits for or reads, whether or not they exist. */
export function namedBy(step: StepDefinition): readonly string[] {
  let ids = namedIds.get(step);
  if (!ids) namedIds.set(step, (ids = [...new Set([...step.depends_on, ...sourcesOf(step.args)])]));
  return ids;
}

/**
 * The plan's order, with each step moved up to just before the first that needs it. `cycles` has each loop that was
 * met, as far as it shares no step with an earlier one. It keeps its own stack, since chains run to 10,000 steps.
 */
export function sortSteps({ dependencies }: Graph): { order: string[]; cycles: string[][] } {
  const order: string[] = [];
  const cycles: string[][] = [];
  const depthOf = new Map<string, number>();
  const DONE = -1;
  for (const root of dependencies.keys()) {
    if (depthOf.has(root)) continue;
    const path = [{ id: root, next: 0 }];
    let reportedDepth = -1;
    depthOf.set(root, 0);
    for (let top = path.at(-1); top; top = path.at(-1)) {
      const needed = dependencies.get(top.id)?.[top.next++];
      if (needed === undefined) {
        depthOf.set(top.id, DONE);
        order.push(top.id);
        path.pop();
        reportedDepth = Math.min(reportedDepth, path.length - 1);
        continue;
      }
      const depth = depthOf.get(needed);
      if (depth === undefined) {
        depthOf.set(needed, path.length);
        path.push({ id: needed, next: 0 });
      } else if (depth > reportedDepth) {
        cycles.push(path.slice(depth).map(({ id }) => id));
        reportedDepth = path.length - 1;
      }
    }
  }
  return { order, cycles };
}

/** The seeds and all that follow them along any of the given edges. */
export function closure(seeds: Iterable<string>, ...edges: Map<string, string[]>[]): Set<string> {
  const reached = new Set(seeds);
  for (const id of reached) {
    for (const next of edges) for (const follower of next.get(id) ?? []) reached.add(follower);
  }
  return reached;
}

/** The steps whose branch is taken at every decision point above them. `order` must respect the dependencies. */
export function liveSteps(
  order: readonly StepDefinition[],
  branchTaken: (point: StepDefinition) => string | undefined,
): Set<string> {
  const live = new Set<string>();
  const liveBranches = new Set<string | undefined>([undefined]);
  for (const step of order) {
    if (!liveBranches.has(step.branch)) continue;
    live.add(step.id);
    if (step.branches) liveBranches.add(branchTaken(step));
  }
  return live;
}
