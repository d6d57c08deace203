import type { Recovery } from "../../core/dead-end/recovery";
import { stepsOfBranch, targetsAbove, untriedBranches } from "../../core/dead-end/tree";
import type { Json, JsonObject } from "../../core/json";
import type { Secrets } from "../../core/mask/secrets";
import { allSteps, get } from "../../core/run/lookup";
import { isOffBranch, type Run, type Step } from "../../core/run/state";
import { excerpt, firstOf, sizeOf, withoutBlanks } from "../model/excerpt";
import { viewSteps } from "../model/run-view";
import { inDetail, viewTools } from "../model/tool-view";

const MOST_TARGETS = 8;
const MOST_BRANCHES = 6;
const MOST_LESSONS = 6;

/** What the model sees, in about `room` characters. */
export function viewForRoute(run: Run, recovery: Recovery, room: number, secrets?: Secrets): JsonObject {
  const { goal, risk_level, constraints, backtracks } = run.brief;
  const deadEnd = get(run, "steps", recovery.step_id);
  const targets = targetsAbove(run, recovery.step_id).slice(0, MOST_TARGETS);
  const earlier = backtracks.filter(({ id }) => id !== recovery.id).slice(-MOST_LESSONS);
  const sections = {
    tools: viewTools(run.catalog.present, room * 0.25, inDetail, secrets),
    run: withoutBlanks({
      goal: excerpt(goal, room / 12),
      risk_level,
      open: run.head.open || undefined,
      constraints: excerpt(constraints, room / 8),
    }),
    decision_points: targets.map((target) => viewTarget(run, target, room / 4 / targets.length)),
    earlier_dead_ends: earlier.map(
      ({ step_id, failed_call, lessons_from_dead_end: lesson, alternative_branch_id: then }) =>
        excerpt(withoutBlanks({ step: step_id, call: failed_call, lesson, then }), room / 40),
    ),
  };
  const dead_end = withoutBlanks({
    step: recovery.step_id,
    branch: deadEnd.definition.branch,
    reported_by: recovery.trigger === "agent" ? "the agent" : "a failure",
    attempts: deadEnd.attempt_ids.length,
    reason: excerpt(recovery.reason, room / 12),
  });
  const left = Math.max(room - sizeOf(sections) - sizeOf(dead_end), room / 4);
  return withoutBlanks({ ...sections, steps: viewSteps(run, [deadEnd], nearestFirst(run, deadEnd), left), dead_end });
}

function viewTarget(run: Run, target: Step, room: number): Json {
  const { id, title, tool } = target.definition;
  const untried = untriedBranches(target);
  const shown = untried.slice(0, MOST_BRANCHES).map((name) => {
    const steps = stepsOfBranch(run, name).map(({ definition: { title: does, tool: calls, args } }) =>
      withoutBlanks({ does, calls, args }),
    );
    return { name, steps: excerpt(steps, room / Math.min(untried.length, MOST_BRANCHES)) };
  });
  return withoutBlanks({
    id,
    title: excerpt(title ?? tool ?? null, 100),
    live_branch: target.live_branch,
    tried_branches: firstOf(target.tried_branches, MOST_BRANCHES, "branches"),
    untried_branches: shown,
  });
}

/** The steps that are or were in play, by their distance from the dead end in the plan. */
function nearestFirst(run: Run, deadEnd: Step): Step[] {
  const distance = ({ position }: Step): number => Math.abs(position - deadEnd.position);
  return allSteps(run)
    .filter((step) => step !== deadEnd && (!isOffBranch(step.status) || step.attempt_ids.length > 0))
    .sort((left, right) => distance(left) - distance(right));
}
