import { followRecoveries } from "../dead-end/follow-up";
import { markStalePatches } from "../patch/staleness";
import type { Decision } from "./decision";
import { endRun } from "./lifecycle";
import { getAll } from "./lookup";
import { needSources, prepareCall } from "./prepare-call";
import { screenStep } from "./screen-step";
import { isReady, type Head, type Step } from "./state";

/** Draws what follows from a command: steps that became ready are screened, and a run with nothing left ends. */
export function settle(decision: Decision): void {
  if (decision.run.head.ended || decision.events.length === 0) return;
  passDecisionPoints(decision);
  const fresh = freshlyReady(decision);
  needSources(decision.run, fresh);
  for (const step of fresh) screenStep(decision, step, prepareCall(decision.run, step));
  markStalePatches(decision);
  followRecoveries(decision);
  if (isComplete(decision.run.head)) endRun(decision, { type: "run.succeeded", data: {} });
}

function freshlyReady({ run, before }: Decision): Step[] {
  const allAffected = run.catalog !== before.catalog;
  return [...run.steps.values()]
    .filter((step) => isReady(step) && (allAffected || before.steps.get(step.definition.id) !== step))
    .sort((left, right) => left.position - right.position);
}

/** A decision point with no tool has nothing to run, and may make the next one ready. */
function passDecisionPoints(decision: Decision): void {
  const isDue = (step: Step): boolean => step.definition.tool === undefined && isReady(step);
  // The outer loop finds those that became ready by way of a skipped step.
  for (let points; (points = freshlyReady(decision).filter(isDue)).length > 0;) {
    for (const { definition, live_branch, dependants } of points) {
      decision.conclude({ type: "step.branch_taken", data: { step_id: definition.id, branch: live_branch ?? "" } });
      for (const next of getAll(decision.run, "steps", dependants)) if (isDue(next)) points.push(next);
    }
  }
}

/** An open patch may yet add work, and an unwanted side effect must be seen before its run is closed. */
function isComplete(head: Head): boolean {
  const unseenEffect = head.run_escalations.some(({ reason }) => reason === "PARTIAL_FAILURE");
  return !head.open && head.counts.unfinished === 0 && head.open_patch_ids.length === 0 && !unseenEffect;
}
