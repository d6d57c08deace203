import { sortSteps } from "../core/plan/graph";
import { allSteps, get, getAll } from "../core/run/lookup";
import type { Run } from "../core/run/state";
import type { ReadPlan } from "./read-plan";

/** A proposed or applied patch of the run. */
export function patchDocument(run: Run, patch_id: string): object {
  const { override_summary, patch_operations, assessment } = get(run, "patches", patch_id);
  return { patch_id, override_summary, patch_operations, ...assessment, digest: undefined };
}

/** The run in the form that the procedures take, with each step after those that it needs. */
export function planDocument(run: Run, { id, states }: Omit<ReadPlan, "run">): object {
  const { goal, risk_level, constraints, labels, max_backtracks, backtracks, external_id, parent_run_id } = run.brief;
  const { order } = sortSteps(new Map(allSteps(run).map((step) => [step.definition.id, step.dependencies])));
  const steps = getAll(run, "steps", order).map((step) => {
    const { definition, status, output, error, effects, live_branch, tried_branches } = step;
    return {
      ...definition,
      status,
      output: step.unrecorded && output === null ? undefined : output,
      error,
      attempts: states.get(definition.id)?.attempts ?? (step.attempt_ids.length || undefined),
      ...(effects.length > 0 && { effects }),
      ...(definition.branches && { live_branch, tried_branches }),
    };
  });
  return {
    id,
    external_id: external_id ?? undefined,
    parent_run_id: parent_run_id ?? undefined,
    goal,
    risk_level,
    constraints,
    labels,
    max_backtracks,
    plan_version: run.head.plan_version,
    open: run.head.open,
    tools: run.catalog.present,
    steps,
    backtracks,
  };
}
