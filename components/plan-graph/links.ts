import { decisionPoints } from "@/lib/core/plan/graph";
import { sourcesOf } from "@/lib/core/plan/references";
import type { StepDefinition } from "@/lib/core/plan/step";

export interface Link {
  from: string;
  to: string;
  /**
   * `data`: reads its output. `order`: only waits. `branch`: is chosen by it. `sequence`: was called after it.
   * As the run goes on, `spread`: carries an output that is in doubt. `left` and `taken`: the two sides of a backtrack.
   */
  kind: "data" | "order" | "branch" | "sequence" | "spread" | "left" | "taken";
  label?: string;
}

/** One link for each pair of steps, of the strongest kind. The calls of an open run have only their sequence. */
export function linksOf(steps: StepDefinition[], open: boolean): Link[] {
  if (open) {
    return steps.flatMap((step, index): Link[] => {
      const before = steps[index - 1];
      return before ? [{ from: before.id, to: step.id, kind: "sequence" }] : [];
    });
  }
  const known = new Set(steps.map((step) => step.id));
  const deciders = decisionPoints(steps);
  const branchOf = new Map(steps.map((step) => [step.id, step.branch]));

  return steps.flatMap((step) => {
    const kinds = new Map<string, Link["kind"]>();
    for (const id of step.depends_on) kinds.set(id, "order");
    for (const id of sourcesOf(step.args)) kinds.set(id, "data");
    const decider = step.branch === undefined ? undefined : deciders.get(step.branch);
    const leadsBranch = ![...kinds.keys()].some((id) => branchOf.get(id) === step.branch);
    if (decider !== undefined && leadsBranch) kinds.set(decider, "branch");
    return [...kinds].filter(([from]) => known.has(from)).map(([from, kind]) => ({ from, to: step.id, kind }));
  });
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
