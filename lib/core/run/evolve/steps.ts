import { dependantsIn, graphOf, sortSteps } from "../../plan/graph";
import type { StepDefinition } from "../../plan/step";
import { allSteps, get, need } from "../lookup";
import { isFinished, isOffBranch, isReady, isSettled, type Head, type Run, type Step } from "../state";

export function addStep(run: Run, definition: StepDefinition, fields: Partial<Step> = {}): void {
  const step: Step = {
    definition,
    position: run.head.next_position++,
    status: "pending",
    output: null,
    unrecorded: false,
    vouched: false,
    verdict: null,
    effects: [],
    error: null,
    attempt_ids: [],
    failure_ids: [],
    took_effect: false,
    outcome_unknown: false,
    retry_at: null,
    epoch: run.head.seq,
    approved_digest: null,
    escalation_id: null,
    holds: [],
    superseded: null,
    by_person: false,
    live_branch: definition.branches?.[0] ?? null,
    tried_branches: [],
    tally_id: null,
    unmet: 0,
    dependencies: [],
    dependants: [],
    ...fields,
  };
  run.steps.set(definition.id, step);
  countStep(run.head, step, 1);
}

/** Changes a step, and keeps the run's counters and its dependants' `unmet` true. */
export function changeStep(run: Run, id: string, fields: Partial<Step>): void {
  const flipped: Step[] = [];
  const replace = (before: Step, after: Step): void => {
    run.steps.set(after.definition.id, after);
    countStep(run.head, before, -1);
    countStep(run.head, after, 1);
    if (isSettled(before) !== isSettled(after)) flipped.push(after);
  };
  const before = get(run, "steps", id);
  replace(before, { ...before, ...fields });
  for (const step of flipped) {
    need(run, "steps", step.dependants);
    for (const dependantId of step.dependants) {
      const dependant = get(run, "steps", dependantId);
      replace(dependant, { ...dependant, unmet: dependant.unmet + (isSettled(step) ? -1 : 1) });
    }
  }
  if (before.superseded && fields.superseded === null) releaseIfAllFinished(run);
}

/** All attempts that are left to finish share one hold. One each would make thousands on each of thousands of steps. */
export const FINISHING = "finishing";

export function releaseIfAllFinished(run: Run): void {
  if (!allSteps(run).some((step) => step.superseded)) releaseHold(run, FINISHING);
}

export function releaseHold(run: Run, holderId: string): void {
  for (const { definition, holds } of allSteps(run)) {
    if (holds.includes(holderId)) changeStep(run, definition.id, { holds: holds.filter((id) => id !== holderId) });
  }
}

/** Works out every step's neighbours and the counters afresh, after the plan itself has changed. */
export function reindex(run: Run): void {
  const definitions = allSteps(run).map((step) => step.definition);
  // The calls of an open run stand alone, and a `$from` in their arguments is plain data.
  const graph = graphOf(definitions, () => (run.head.open ? [] : undefined));
  const dependantsOf = dependantsIn(graph);
  run.head.counts = { steps: 0, off_branch: 0, unfinished: 0, active: 0, ready: 0 };
  for (const id of sortSteps(graph).order) {
    let step = get(run, "steps", id);
    const dependencies = graph.get(id)?.filter((needed) => graph.has(needed)) ?? [];
    const dependants = dependantsOf.get(id) ?? [];
    const unmet = dependencies.filter((needed) => !isSettled(get(run, "steps", needed))).length;
    if (unmet !== step.unmet || !sameIds(dependencies, step.dependencies) || !sameIds(dependants, step.dependants)) {
      run.steps.set(id, (step = { ...step, dependencies, dependants, unmet }));
    }
    countStep(run.head, step, 1);
  }
}

function sameIds(left: readonly string[], right: readonly string[]): boolean {
  return left.length === right.length && left.every((id, index) => id === right[index]);
}

function countStep({ counts }: Head, step: Step, sign: 1 | -1): void {
  counts.steps += sign;
  if (isOffBranch(step.status)) counts.off_branch += sign;
  if (!isFinished(step.status)) counts.unfinished += sign;
  if (step.status === "running" || step.status === "checking") counts.active += sign;
  if (isReady(step)) counts.ready += sign;
}
