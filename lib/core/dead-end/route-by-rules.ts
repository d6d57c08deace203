import type { Run } from "../run/state";
import { clip } from "../text";
import type { Recovery, Route } from "./recovery";
import { targetsAbove, untriedBranches } from "./tree";

/** The next declared branch of the nearest decision point that has one left. */
export function routeByRules(run: Run, { step_id, reason, failed_call }: Recovery): Route {
  const lessons_from_dead_end = `"${step_id}"${failed_call ? ` (${failed_call.tool})` : ""} was a dead end: ${clip(reason, 300)}`;
  const target = targetsAbove(run, step_id).find((point) => untriedBranches(point).length > 0);
  const branch = target && untriedBranches(target)[0];
  const rationale = target
    ? `"${branch}" is the next declared branch of "${target.definition.id}".`
    : run.head.open
      ? "Tell the agent what to try instead, or abort the run."
      : "No declared branch is left. Change the plan, provide the step's output, or abort the run.";
  return {
    dead_end_detected: true,
    backtrack_target_step_id: target?.definition.id ?? null,
    alternative_branch_id: branch ?? null,
    alternative_branch_rationale: target ? rationale : null,
    next_action: { tool_name: null, arguments: {}, rationale },
    lessons_from_dead_end,
    confidence: "high",
  };
}
