import type { RunView, StepView } from "@/lib/contract/runs";
import { isJsonObject, type JsonObject } from "@/lib/core/json";
import type { Operation } from "@/lib/core/patch/operation";
import { sourcesOf } from "@/lib/core/plan/references";
import { withoutState, type StepDefinition } from "@/lib/core/plan/step";
import type { Tool } from "@/lib/core/plan/tool";
import { clip } from "@/lib/core/text";
import type { Ends } from "../plan-graph/links";

type Call = Pick<StepDefinition, "tool" | "title" | "args">;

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

export function editArguments(step: StepView, args: JsonObject): Operation[] {
  const definition = withoutState(step) as StepDefinition;
  return [{ operation: "MODIFY", ...on(step), new_step_definition: { ...definition, args } }];
}

export function reorder(step: StepView, depends_on: string[]): Operation[] {
  return [{ operation: "REORDER", ...on(step), new_step_definition: { depends_on } }];
}

export function relink(run: RunView, { remove, add }: { remove?: Ends; add?: Ends }): Operation[] {
  return run.steps.flatMap((step) => {
    if (step.id === remove?.to)
      return reorder(
        step,
        step.depends_on.filter((id) => id !== remove.from),
      );
    return step.id === add?.to ? reorder(step, [...new Set([...step.depends_on, add.from])]) : [];
  });
}

/** Puts a new step on one link, in the branch that the link is in. A step that read the earlier one still does. */
export function insertBetween(run: RunView, from: string, step: StepView, call: Call): Operation[] {
  const id = freeId(run, call);
  const branch = step.branch ?? run.steps.find((each) => each.id === from)?.branch;
  return [
    { operation: "INSERT", new_step_definition: { ...call, id, depends_on: [from], branch } },
    ...reorder(step, [...step.depends_on.filter((other) => other !== from), id]),
  ];
}

function freeId(run: RunView, { tool = "step" }: Call): string {
  const taken = new Set(run.steps.map(({ id }) => id));
  const stem = clip(tool, 100);
  let id = stem;
  for (let number = 2; taken.has(id); number++) id = `${stem}_${number}`;
  return id;
}

/** Puts a new step into the line before or after one. Steps that have finished are not made to wait for it. */
export function insert(run: RunView, step: StepView, side: "before" | "after", call: Call): Operation[] {
  const id = freeId(run, call);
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
