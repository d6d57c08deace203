import type { Escalation } from "../escalation/escalation";
import { isJsonObject, mapJson, sameJson, stableJson, type JsonObject } from "../json";
import type { StepDefinition } from "../plan/step";
import { find } from "../run/lookup";
import type { Run } from "../run/state";
import { clip } from "../text";
import { borrows } from "./borrowed-values";
import { changedList, changedStep, insertedArgs, misfit } from "./carry-over";
import type { Operation } from "./operation";
import type { Assessment } from "./patch";

/** A patch, and the step of its own run whose trouble it mended. */
export interface Pattern {
  operations: readonly Operation[];
  diff: Assessment["diff"];
  stepId: string | null;
  /** Of the troubled call, resolved. */
  args: JsonObject;
}

type Trouble = Pick<Escalation, "step_id" | "call">;

/**
 * The same change for steps of another run that have the same trouble. Only what the patch changed is carried over,
 * so each call keeps its own ids and amounts. The result is a proposal like any other, for the validator to judge.
 */
export function repeatPatch(pattern: Pattern, run: Run, troubles: readonly Trouble[]): Operation[] {
  const { goal, constraints } = pattern.diff;
  if (goal && goal.before !== run.brief.goal) throw misfit("The patch changes the goal, and this run has another");
  if (constraints && !sameJson(constraints.before, run.brief.constraints)) {
    throw misfit("The patch changes the constraints, and this run has others");
  }
  const operations = troubles.flatMap((trouble) =>
    pattern.operations.map((each) => ownOnly(repeated(each, pattern, run, trouble), each, pattern, run, trouble)),
  );
  return [...new Map(operations.map((operation) => [stableJson(operation), operation])).values()];
}

/** An open run's agent is told the patch's sentence, so one that names the first run's values is left out. */
export function repeatedSentence(
  sentence: string | null,
  pattern: Pattern,
  run: Run,
  troubles: readonly Trouble[],
): string | undefined {
  const misleads = run.head.open && troubles.some(({ call }) => borrows(sentence, pattern.args, call?.args));
  return misleads ? undefined : (sentence ?? undefined);
}

/** Refuses an operation that still holds a value of the first run's calls. A reason that does is only left out. */
function ownOnly(operation: Operation, first: Operation, pattern: Pattern, run: Run, trouble: Trouble): Operation {
  const before = pattern.diff.steps.find(({ step_id }) => step_id === first.target_step_id)?.before;
  const target = operation.target_step_id === undefined ? undefined : find(run, "steps", operation.target_step_id);
  const theirs = [pattern.args, before?.args];
  const ours = [trouble.call?.args, target && valuesOfStep(target.definition), run.brief.constraints];
  if (borrows(valuesOf(operation), theirs, ours)) {
    throw misfit("The patch uses a value of the first run's call, and it is unclear what that is here");
  }
  const { reason, ...withoutReason } = operation;
  return borrows(reason, theirs, ours) ? withoutReason : operation;
}

function valuesOf(operation: Operation): unknown {
  switch (operation.operation) {
    case "MODIFY":
    case "INSERT":
      return valuesOfStep(operation.new_step_definition);
    case "SET_OUTPUT":
      return operation.output;
    case "GUIDE":
      return operation.text;
    case "SET_GOAL":
      return operation.goal;
    case "SET_CONSTRAINTS":
      return operation.constraints;
    default:
      return null;
  }
}

function valuesOfStep({ args, title, expect, success_criteria }: StepDefinition): unknown {
  return [args, title, expect, success_criteria];
}

function repeated(operation: Operation, pattern: Pattern, run: Run, { step_id: stepId, call }: Trouble): Operation {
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
    const args = insertedArgs(step.args, [theirs?.args ?? {}, ours?.args ?? {}], [pattern.args, call?.args ?? {}]);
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
