import { isJsonObject, toPointer, type Json, type JsonObject } from "../../core/json";
import { operationsInputSchema, type Operation } from "../../core/patch/operation";
import type { StepDefinition } from "../../core/plan/step";
import { faultsFromZod, type Fault } from "../../core/refusal";
import { toolNamed, type Run } from "../../core/run/state";
import { carryArgs } from "../../core/sentence/carry-args";
import { isCutMark, withoutBlanks } from "../model/excerpt";
import { hiddenValueFinder } from "../model/hidden-values";
import { readJson, type Checked } from "../model/read-reply";
import { SHOWN_LINKS } from "../model/run-view";
import { mergeArgs, realChanges, withoutArg } from "./merge-args";
import { oneArgument } from "./one-argument";
import type { ReplyOperation, StepChanges } from "./reply";
import { SHOWN_CONSTRAINTS, shownConstraint } from "./view";

interface Building {
  run: Run;
  /** The steps as the patch's earlier draft, and the reply so far, define them. */
  defined: Map<string, StepDefinition>;
  /** Once the reply has changed them: as it leaves them, in the words that the model saw. */
  constraints?: string[];
  holdsHidden: (value: Json) => boolean;
  faults: Fault[];
}

/** Turns the model's changes into whole operations, one for one. `earlier` is the draft that is being refined. */
export function buildOperations(
  run: Run,
  earlier: readonly Operation[],
  written: readonly ReplyOperation[],
  shown: JsonObject,
): Checked<Operation[]> {
  const building: Building = { run, defined: new Map(), holdsHidden: hiddenValueFinder(shown), faults: [] };
  const note = (operation: Operation): void => {
    if (operation.operation !== "MODIFY" && operation.operation !== "INSERT") return;
    building.defined.set(operation.new_step_definition.id, operation.new_step_definition);
  };
  earlier.forEach(note);
  const operations = written.flatMap((operation, index) => {
    const path = `/patch_operations/${index}`;
    const before = building.faults.length;
    const whole = wholeOperation(building, operation, path);
    if (building.faults.length > before) return [];
    const { data = [], error } = operationsInputSchema.safeParse([whole]);
    for (const fault of error ? faultsFromZod(error) : []) {
      const relocate = (text: string): string => text.replace(/^\/0/, path);
      building.faults.push({ ...fault, path: relocate(fault.path), message: relocate(fault.message) });
    }
    data.forEach(note);
    for (const built of data) noteOrder(building, built);
    return data;
  });
  return building.faults.length > 0 ? { faults: building.faults } : { value: operations };
}

/** A MODIFY carries the whole step, and must not undo a REORDER that came before it. */
function noteOrder({ run, defined }: Building, operation: Operation): void {
  if (operation.operation !== "REORDER") return;
  const step = defined.get(operation.target_step_id) ?? run.steps.get(operation.target_step_id)?.definition;
  if (step) defined.set(step.id, { ...step, ...operation.new_step_definition });
}

function wholeOperation(building: Building, written: ReplyOperation, path: string): object {
  const { operation, new_step_definition: changes, reason, rollback } = written;
  const target = written.target_step_id || changes?.id;
  const common = withoutBlanks({ operation, target_step_id: target, reason, rollback: rollback || undefined });
  const checked = <T extends Json>(field: string, value: T): T => refuseHidden(building, value, `${path}/${field}`);
  switch (operation) {
    case "INSERT":
    case "MODIFY": {
      const id = (operation === "INSERT" ? changes?.id || target : target) ?? "";
      const inRun = operation === "MODIFY" ? building.run.steps.get(id)?.definition : undefined;
      const base = building.defined.get(id) ?? inRun ?? { id, args: {}, depends_on: [] };
      const new_step_definition = changes && changedStep(building, base, changes, `${path}/new_step_definition`);
      return { ...common, ...(operation === "INSERT" && { target_step_id: null }), new_step_definition };
    }
    case "REORDER": {
      const old = building.run.steps.get(target ?? "")?.definition.depends_on ?? [];
      return {
        ...common,
        new_step_definition: { depends_on: changes?.depends_on && linksAfter(old, changes.depends_on) },
      };
    }
    case "SET_OUTPUT":
      if (written.output === null)
        return refuse(building, "invalid_field", `${path}/output`, "SET_OUTPUT needs `output`");
      return { ...common, output: checked("output", jsonIn(building, written.output, `${path}/output`)) };
    case "SWITCH_BRANCH":
      return { ...common, branch: written.branch ?? changes?.branch };
    case "SET_GOAL":
      return { ...common, goal: checked("goal", written.goal) };
    case "SET_CONSTRAINTS":
      return { ...common, constraints: constraintsAfter(building, written, path) };
    case "GUIDE":
      return { ...common, text: checked("text", written.text) };
    default:
      return common;
  }
}

function changedStep(building: Building, base: StepDefinition, changes: StepChanges, path: string): object {
  const { id, arg, value, args, remove_args, depends_on, ...plain } = changes;
  const { run } = building;
  let kept = base.args;
  for (const name of remove_args ?? []) {
    const rest = withoutArg(kept, name.startsWith("/") ? name : toPointer([name]));
    if (rest) kept = rest;
    else
      refuse(building, "invalid_args", `${path}/remove_args`, `Step "${base.id}" has no argument "${name}" to remove`);
  }
  if (plain.tool !== null && base.tool !== undefined && plain.tool !== base.tool) {
    kept = carryArgs(kept, toolNamed(run, base.tool), toolNamed(run, plain.tool));
  }
  if (arg !== null && value === null)
    return refuse(building, "invalid_field", `${path}/value`, "`arg` needs a `value`");
  const several = args?.trim() ? (jsonIn(building, args, `${path}/args`) ?? {}) : {};
  const one = arg === null ? {} : oneArgument(run, { ...base, tool: plain.tool ?? base.tool, args: kept }, arg, value);
  if (typeof one === "string") return refuse(building, "invalid_args", `${path}/arg`, one);
  if (!isJsonObject(several)) return refuse(building, "invalid_args", `${path}/args`, "`args` must hold a JSON object");
  const written = mergeArgs(several, one);
  if (plain.title !== base.title) refuseHidden(building, plain.title, `${path}/title`);
  return {
    ...base,
    ...withoutBlanks(plain),
    // A step that was not gated stays as it was, rather than gain a field that changes nothing.
    ...(plain.requires_approval === false && !base.requires_approval && { requires_approval: base.requires_approval }),
    id: id || base.id,
    args: mergeArgs(kept, refuseHidden(building, realChanges(kept, written), `${path}/args`)),
    depends_on: depends_on ? linksAfter(base.depends_on, depends_on) : base.depends_on,
  };
}

function linksAfter(old: readonly string[], written: readonly string[]): string[] {
  return [...new Set([...written.filter((id) => !isCutMark(id)), ...old.slice(SHOWN_LINKS)])];
}

function constraintsAfter(building: Building, { constraints, add, drop }: ReplyOperation, path: string): string[] {
  const old = building.run.brief.constraints;
  const shown = old.slice(0, SHOWN_CONSTRAINTS);
  const asShown = shown.map(shownConstraint);
  const standing = constraints ?? building.constraints ?? asShown;
  const known = [...standing, ...asShown];
  for (const text of drop.filter((each) => !known.includes(each))) {
    refuse(building, "invalid_field", `${path}/drop`, `There is no constraint "${text}". Copy it exactly`);
  }
  building.constraints = [...standing.filter((text) => !drop.includes(text)), ...add];
  const restored = building.constraints
    .filter((text) => !isCutMark(text))
    .flatMap((text) => {
      const originals = shown.filter((_, index) => asShown[index] === text);
      return originals.length > 0 ? originals : refuseHidden(building, text, `${path}/constraints`);
    });
  return [...new Set([...restored, ...old.slice(SHOWN_CONSTRAINTS)])];
}

function jsonIn(building: Building, text: string, path: string): Json {
  const read = readJson(text, path, path);
  if ("value" in read) return read.value;
  building.faults.push(...read.faults);
  return null;
}

function refuseHidden<T extends Json>(building: Building, value: T, path: string): T {
  if (building.holdsHidden(value)) {
    const advice = "Leave out what does not change, read it with $from, or ask the operator to edit it on the graph";
    refuse(building, "hidden_value", path, `${path} holds a value that was masked or cut for you. ${advice}`);
  }
  return value;
}

function refuse({ faults }: Building, code: string, path: string, message: string): object {
  faults.push({ code, path, message });
  return {};
}
