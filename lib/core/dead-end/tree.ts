import { closure, decisionPoints } from "../plan/graph";
import { allSteps, get } from "../run/lookup";
import { isOffBranch, type Run, type Step } from "../run/state";
import type { Fork } from "./recovery";

/**
 * Where a dead end at this step can go back to, nearest first: the decision points whose branches hold it. A step
 * after a join is in no branch, and can go back to any that it follows. In an open run, they are the earlier calls.
 */
export function targetsAbove(run: Run, stepId: string): Step[] {
  const steps = allSteps(run);
  const step = get(run, "steps", stepId);
  if (run.head.open) {
    const givenUp = new Set(
      run.brief.backtracks.flatMap((past) => (past.status === "applied" ? past.abandoned_step_ids : [])),
    );
    const isUsable = (call: Step): boolean => call.status === "succeeded" && !givenUp.has(call.definition.id);
    return steps.filter((call) => call.position < step.position && isUsable(call)).reverse();
  }
  const points = decisionPoints(steps.map(({ definition }) => definition));
  const above = (id: string): readonly string[] => {
    const { definition, dependencies } = get(run, "steps", id);
    if (step.definition.branch === undefined) return dependencies;
    return definition.branch === undefined ? [] : [points.get(definition.branch) ?? id];
  };
  return [...closure([stepId], above)]
    .slice(1)
    .map((id) => get(run, "steps", id))
    .filter(({ definition, status }) => definition.branches && !isOffBranch(status));
}

export function untriedBranches({ definition, live_branch, tried_branches }: Step): string[] {
  return (definition.branches ?? []).filter((branch) => branch !== live_branch && !tried_branches.includes(branch));
}

/** The steps of a branch, and of the branches inside it, in the plan's order. */
export function stepsOfBranch(run: Run, branch: string): Step[] {
  const steps = allSteps(run);
  const inner = new Map<string | undefined, string[]>();
  for (const { definition } of steps) {
    if (definition.branches)
      inner.set(definition.branch, [...(inner.get(definition.branch) ?? []), ...definition.branches]);
  }
  const branches = closure([branch], (name) => inner.get(name));
  return steps.filter(({ definition }) => definition.branch !== undefined && branches.has(definition.branch));
}

export function treeOf(run: Run): Fork[] {
  return allSteps(run).flatMap((point) => {
    const { id, branch = null, branches } = point.definition;
    if (!branches) return [];
    const untried = untriedBranches(point);
    const stateOf = (name: string): Fork["branches"][number]["state"] => {
      if (name !== point.live_branch || point.status === "abandoned")
        return untried.includes(name) ? "untried" : "tried";
      return point.status === "dormant" ? "untried" : "live";
    };
    return [{ step_id: id, in_branch: branch, branches: branches.map((name) => ({ name, state: stateOf(name) })) }];
  });
}
