import { sameJson } from "../json";
import type { StepDefinition } from "../plan/step";
import type { Run } from "../run/state";
import { clip, listOf } from "../text";
import type { Operation } from "./operation";

type Names = (ids: readonly string[]) => string;

/** One sentence for operations that came without one. Given the run, it uses titles and says what differs. */
export function summarise(operations: readonly Operation[], run?: Pick<Run, "steps">): string {
  const added = new Map<string, StepDefinition>();
  for (const each of operations) {
    if (each.operation === "INSERT") added.set(each.new_step_definition.id, each.new_step_definition);
  }
  const known = (id = ""): StepDefinition | undefined => run?.steps.get(id)?.definition;
  const names: Names = (ids) =>
    listOf(
      ids.map((id) => `"${clip((added.get(id) ?? known(id))?.title ?? id, 80)}"`),
      3,
    );

  // A step that is made to wait for a new one is part of that one's place, not a change of its own.
  const followers = new Map([...added.keys()].map((id) => [id, [] as string[]]));
  const own = operations.filter((each) => {
    if (each.operation !== "REORDER") return true;
    const awaited = each.new_step_definition.depends_on.filter((id) => added.has(id));
    for (const id of awaited) followers.get(id)?.push(each.target_step_id);
    return awaited.length === 0;
  });
  const phrases = own.flatMap((each) =>
    each.operation === "INSERT"
      ? insertion(each.new_step_definition, followers.get(each.new_step_definition.id) ?? [], names)
      : phrase(each, known(each.target_step_id), names),
  );
  const sentence = listOf(phrases, 4);
  return `${sentence.charAt(0).toUpperCase()}${sentence.slice(1)}.`;
}

function insertion({ id, depends_on: earlier }: StepDefinition, later: string[], names: Names): string {
  if (earlier.length === 1 && later.length === 1)
    return `add ${names([id])} between ${names(earlier)} and ${names(later)}`;
  if (later.length > 0 && earlier.length !== 1) return `add ${names([id])} before ${names(later)}`;
  return `add ${names([id])}${earlier.length > 0 ? ` after ${names(earlier)}` : ""}`;
}

function phrase(
  operation: Exclude<Operation, { operation: "INSERT" }>,
  before: StepDefinition | undefined,
  names: Names,
): string | [] {
  const step = names([operation.target_step_id ?? ""]);
  switch (operation.operation) {
    case "RETAIN":
      return [];
    case "MODIFY":
      return modification(step, before, operation.new_step_definition);
    case "DELETE":
      return `remove ${step}`;
    case "REORDER":
      return reordering(step, before?.depends_on, operation.new_step_definition.depends_on, names);
    case "RETRY":
      return `${operation.rollback ? "redo" : "retry"} ${step}`;
    case "SKIP":
      return `skip ${step}`;
    case "ACCEPT":
      return `accept the output of ${step}`;
    case "SET_OUTPUT":
      return `supply the output of ${step}`;
    case "SWITCH_BRANCH":
      return `take the branch "${operation.branch}" at ${step}`;
    case "SET_GOAL":
      return "change the goal";
    case "SET_CONSTRAINTS":
      return "change the constraints";
    case "GUIDE":
      return "guide the agent";
  }
}

function modification(step: string, before: StepDefinition | undefined, after: StepDefinition): string {
  // Naming the arguments must not suggest that nothing else changes.
  if (!before || !sameJson({ ...before, args: {} }, { ...after, args: {} })) return `change ${step}`;
  const [old, now] = [new Map(Object.entries(before.args)), new Map(Object.entries(after.args))];
  const changed = [...new Set([...old.keys(), ...now.keys()])]
    .filter((key) => old.has(key) !== now.has(key) || !sameJson(old.get(key), now.get(key)))
    .map((key) => `"${clip(key, 80)}"`);
  return changed.length > 0 ? `change ${listOf(changed, 3)} in ${step}` : `change ${step}`;
}

function reordering(step: string, before: string[] | undefined, after: string[], names: Names): string {
  const without = (ids: string[], others: Set<string>): string[] => ids.filter((id) => !others.has(id));
  const gained = without(after, new Set(before));
  const lost = without(before ?? [], new Set(after));
  if (gained.length > 0)
    return `make ${step} wait for ${names(gained)}${lost.length > 0 ? ` instead of ${names(lost)}` : ""}`;
  if (lost.length > 0) return `let ${step} run without waiting for ${names(lost)}`;
  return after.length === 0 ? `let ${step} run as soon as it can` : `move ${step}`;
}
