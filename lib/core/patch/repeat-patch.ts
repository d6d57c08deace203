import { isJsonObject, mapJson, sameJson, stableJson, type JsonObject } from "../json";
import type { StepDefinition } from "../plan/step";
import { find } from "../run/lookup";
import type { Run } from "../run/state";
import { clip } from "../text";
import { changedList, changedStep, insertedArgs, misfit } from "./carry-over";
import type { Operation } from "./operation";
import type { Assessment } from "./patch";

/** A patch, and the step of its own run whose trouble it mended. */
export interface Pattern {
  operations: readonly Operation[];
  diff: Assessment["diff"];
  stepId: string | null;
}

/**
 * The same change for steps of another run that have the same trouble. Only what the patch changed is carried over,
 * so each call keeps its own ids and amounts. The result is a proposal like any other, for the validator to judge.
 */
export function repeatPatch(pattern: Pattern, run: Run, stepIds: readonly (string | null)[]): Operation[] {
  const { goal, constraints } = pattern.diff;
  if (goal && goal.before !== run.brief.goal) throw misfit("The patch changes the goal, and this run has another");
  if (constraints && !sameJson(constraints.before, run.brief.constraints)) {
    throw misfit("The patch changes the constraints, and this run has others");
  }
  const operations = stepIds.flatMap((stepId) =>
    pattern.operations.map((each) => repeated(each, pattern, run, stepId)),
  );
  return [...new Map(operations.map((operation) => [stableJson(operation), operation])).values()];
}

function repeated(operation: Operation, pattern: Pattern, run: Run, stepId: string | null): Operation {
  const here = (id: string): string => (id === pattern.stepId && stepId !== null ? stepId : id);
  const renamed = (step: StepDefinition): StepDefinition => ({
    ...step,
    id: here(step.id),
    depends_on: step.depends_on.map(here),
    args: withSourcesRenamed(step.args, here),
  });
  /** A step as it was before the patch, and its counterpart in this run. */
  const pairFor = (id: string | null): [StepDefinition, StepDefinition] | undefined => {
    const theirs = pattern.diff.steps.find(({ step_id }) => step_id === id)?.before;
    const ours = id === null ? undefined : find(run, "steps", here(id))?.definition;
    return theirs && ours ? [renamed(theirs), ours] : undefined;
  };

  const { target_step_id: target } = operation;
  const moved = { ...operation, ...(target !== undefined && { target_step_id: here(target) }) };
  if (moved.operation === "REORDER") {
    const wanted = moved.new_step_definition.depends_on.map(here);
    const [theirs, ours] = pairFor(target ?? null) ?? [];
    return {
      ...moved,
      new_step_definition: {
        depends_on: theirs && ours ? changedList(theirs.depends_on, wanted, ours.depends_on) : wanted,
      },
    };
  }
  if (moved.operation === "INSERT") {
    const step = renamed(moved.new_step_definition);
    const [theirs, ours] = pairFor(pattern.stepId) ?? [];
    const args = theirs && ours ? insertedArgs(step.args, theirs.args, ours.args) : step.args;
    return { ...moved, new_step_definition: { ...step, args } };
  }
  if (moved.operation !== "MODIFY") return moved;
  const [theirs, ours] = pairFor(target ?? null) ?? [];
  if (!theirs || !ours) throw misfit(`The patch changes "${clip(target ?? "", 100)}", which has no counterpart here`);
  return { ...moved, new_step_definition: changedStep(theirs, renamed(moved.new_step_definition), ours) };
}

function withSourcesRenamed(args: JsonObject, here: (id: string) => string): JsonObject {
  return mapJson(args, (value) => {
    if (!isJsonObject(value) || value.$from === undefined) return undefined;
    return { ...value, $from: mapJson(value.$from, (id) => (typeof id === "string" ? here(id) : undefined)) };
  }) as JsonObject;
}
