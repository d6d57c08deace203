import { sourcesOf } from "./references";
import type { StepDefinition } from "./step";

/**
 * What each step needs: declared order, data flow, and its branch's decision point. It has every step, in the plan's
 * order. An id that names no step may stand in it, for the validator to find.
 */
export type Graph = Map<string, readonly string[]>;

/** `known` gives the dependencies of a step that need not be worked out again. */
export function graphOf(
  steps: readonly StepDefinition[],
  known: (step: StepDefinition) => readonly string[] | undefined = () => undefined,
): Graph {
  const points = decisionPoints(steps);
  const graph: Graph = new Map();
  for (const step of steps) graph.set(step.id, known(step) ?? dependenciesOf(step, points));
  return graph;
}

function dependenciesOf(step: StepDefinition, points: ReadonlyMap<string, string>): string[] {
  const point = step.branch === undefined ? undefined : points.get(step.branch);
  return [...new Set([...step.depends_on, ...sourcesOf(step.args), ...(point === undefined ? [] : [point])])];
}

/** The id of each branch's decision point. */
export function decisionPoints(steps: readonly StepDefinition[]): Map<string, string> {
  const points = new Map<string, string>();
  for (const { id, branches } of steps) if (branches) for (const branch of branches) points.set(branch, id);
  return points;
}

export function dependantsIn(graph: Graph): Map<string, string[]> {
  const dependants = new Map<string, string[]>();
  for (const id of graph.keys()) dependants.set(id, []);
  for (const [id, dependencies] of graph) for (const needed of dependencies) dependants.get(needed)?.push(id);
  return dependants;
}

/**
 * The plan's order, with each step moved up to just before the first that needs it. `cycles` has each loop that was
 * met, as far as it shares no step with an earlier one. It keeps its own stack, since chains run to 10,000 steps.
 */
export function sortSteps(dependencies: Graph): { order: string[]; cycles: string[][] } {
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
        if (!dependencies.has(needed)) continue;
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

/** The seeds, and all that is reached from them. */
export function closure(seeds: Iterable<string>, next: (id: string) => readonly string[] | undefined): Set<string> {
  const reached = new Set(seeds);
  for (const id of reached) for (const follower of next(id) ?? []) reached.add(follower);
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
