import type { RunView, StepView } from "@/lib/contract/runs";
import { isJsonObject, type JsonObject } from "@/lib/core/json";
import type { Operation } from "@/lib/core/patch/operation";
import { sourcesOf } from "@/lib/core/plan/references";
import type { StepDefinition } from "@/lib/core/plan/step";
import type { Tool } from "@/lib/core/plan/tool";

function on(step: StepView): { target_step_id: string; rollback?: true } {
  return { target_step_id: step.id, ...(step.status === "succeeded" && { rollback: true }) };
}

/** The steps that read a step's output, and those that read theirs. None of them can run without it. */
export function readersOf(run: RunView, step: StepView): StepView[] {
  const readers = new Map<string, StepView[]>(run.steps.map(({ id }) => [id, []]));
  for (const each of run.steps) for (const id of sourcesOf(each.args)) readers.get(id)?.push(each);
  const found = new Set(readers.get(step.id));
  for (const { id } of found) for (const reader of readers.get(id) ?? []) found.add(reader);
  return [...found];
}

export function reject(run: RunView, step: StepView): Operation[] {
  return [step, ...readersOf(run, step)].map((each) => ({ operation: "DELETE", ...on(each) }));
}

export function redo(step: StepView): Operation[] {
  return [{ operation: "RETRY", ...on(step) }];
}

/** Redoes a step, after a call that undoes what it did if one is given. */
export function rollBack(run: RunView, step: StepView, undo?: Pick<StepDefinition, "tool" | "args">): Operation[] {
  const before = undo ? insert(run, step, "before", { ...undo, title: `Undo “${step.title ?? step.id}”` }) : [];
  return [...before, { operation: "RETRY", target_step_id: step.id, rollback: true }];
}

/** A first guess at the arguments of the tool that undoes a step: what the step returned or took, by the same names. */
export function undoArguments({ input_schema }: Tool, { args, output }: StepView): JsonObject {
  const wanted = isJsonObject(input_schema?.properties) ? input_schema.properties : {};
  const known = Object.entries({ ...args, ...(isJsonObject(output) && output) });
  return Object.fromEntries(known.filter(([name]) => Object.hasOwn(wanted, name)));
}

export function takeBranch(step: StepView, branch: string): Operation[] {
  return [{ operation: "SWITCH_BRANCH", target_step_id: step.id, branch }];
}

/** The server takes a step as it was read, and drops its state. */
export function editArguments(step: StepView, args: JsonObject): Operation[] {
  return [{ operation: "MODIFY", ...on(step), new_step_definition: { ...step, args } }];
}

export function reorder(step: StepView, depends_on: string[]): Operation[] {
  return [{ operation: "REORDER", ...on(step), new_step_definition: { depends_on } }];
}

/** Puts a new step into the line before or after one. Steps that have finished are not made to wait for it. */
export function insert(
  run: RunView,
  step: StepView,
  side: "before" | "after",
  call: Pick<StepDefinition, "tool" | "title" | "args">,
): Operation[] {
  const taken = new Set(run.steps.map(({ id }) => id));
  let id = call.tool ?? "step";
  for (let number = 2; taken.has(id); number++) id = `${call.tool}_${number}`;

  const waitsFor = (each: StepView): string[] => [...new Set([...each.depends_on, ...sourcesOf(each.args)])];
  const followers =
    side === "before"
      ? [step]
      : run.steps.filter((each) => waitsFor(each).includes(step.id) && each.status !== "succeeded");
  const depends_on = side === "before" ? waitsFor(step) : [step.id];
  return [
    { operation: "INSERT", new_step_definition: { ...call, id, depends_on, branch: step.branch } },
    ...followers.flatMap((each) =>
      reorder(each, [...each.depends_on.filter((other) => !depends_on.includes(other)), id]),
    ),
  ];
}
