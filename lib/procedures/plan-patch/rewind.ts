import { mapJson, type JsonObject } from "../../core/json";
import type { Operation } from "../../core/patch/operation";
import type { Assessment } from "../../core/patch/patch";
import { closure, dependantsIn, graphOf } from "../../core/plan/graph";
import { isReference } from "../../core/plan/references";
import { resolveArgs } from "../../core/run/resolve-args";
import { toolNamed, type Run } from "../../core/run/state";

/**
 * A step that undoes a side effect needs the values that the effect had. A reference would wait for its source to be
 * redone and read the new ones, so what such a step reads from completed steps is written into it as it is now.
 */
export function pinUndoSteps(run: Run, operations: Operation[]): Operation[] {
  if (run.head.open) return operations;
  const touched = operations.flatMap(({ operation, target_step_id: id }) =>
    id === undefined || operation === "RETAIN" || operation === "GUIDE" ? [] : id,
  );
  const overturned = new Set(
    [...closure(touched, (id) => run.steps.get(id)?.dependants)].filter(
      (id) => run.steps.get(id)?.status === "succeeded",
    ),
  );
  const undoTools = new Set(
    [...overturned].map((id) => toolNamed(run, run.steps.get(id)?.definition.tool ?? "").compensate_with),
  );
  return operations.map((operation) => {
    if (operation.operation !== "INSERT") return operation;
    const step = operation.new_step_definition;
    if (step.tool === undefined || !undoTools.has(step.tool)) return operation;
    const args = mapJson(step.args, (value) =>
      isReference(value) ? resolveArgs({ value }, (id) => run.steps.get(id)).args.value : undefined,
    ) as JsonObject;
    const depends_on = step.depends_on.filter((id) => !overturned.has(id));
    return { ...operation, new_step_definition: { ...step, args, depends_on } };
  });
}

/** The operations that make each repeated step wait until its first effect is undone. */
export function undoFirst(run: Run, { diff }: Assessment): Operation[] {
  const changed = diff.steps.flatMap((change) => change.after ?? []);
  const dependants = dependantsIn(graphOf(changed));
  return diff.side_effects.flatMap(({ step_id, undone_by, repeats }): Operation[] => {
    if (
      run.head.open ||
      !repeats ||
      undone_by === null ||
      closure([undone_by], (id) => dependants.get(id)).has(step_id)
    )
      return [];
    const depends_on = [...(changed.find((step) => step.id === step_id)?.depends_on ?? []), undone_by];
    return [{ operation: "REORDER", target_step_id: step_id, new_step_definition: { depends_on }, rollback: true }];
  });
}
