import { sameJson, type Json } from "../json";
import { sortSteps } from "../plan/graph";
import { mismatches } from "../plan/json-schema";
import type { StepDefinition } from "../plan/step";
import { duplicateStep } from "../plan/validate";
import type { Fault } from "../refusal";
import { isOffBranch, toolNamed, type Run, type Step } from "../run/state";
import type { Operation } from "./operation";
import type { Assessment } from "./patch";

/** What the operations ask of one step. */
export interface Intent {
  /** Of the last operation on it. */
  path: string;
  reason: string | null;
  rollback: boolean;
  state?: "retry" | "skip" | "output";
  output?: Json;
  branch?: string;
}

/** The plan as the operations leave it, before anything is checked that concerns more than one step. */
export interface Outline {
  definitions: Map<string, StepDefinition>;
  intents: Map<string, Intent>;
  /** The steps that the operations add, remove or really change. */
  named: Set<string>;
  deleted: Set<string>;
  goal: string;
  constraints: string[];
  guidance: Assessment["diff"]["guidance"];
  faults: Fault[];
}

/** Each operation comes with its path in the request. */
export function applyOperations(run: Run, steps: Step[], operations: [Operation, string][]): Outline {
  const outline: Outline = {
    definitions: new Map(),
    intents: new Map(),
    named: new Set(),
    deleted: new Set(),
    goal: run.brief.goal,
    constraints: run.brief.constraints,
    guidance: [],
    faults: [],
  };
  for (const { definition } of steps) outline.definitions.set(definition.id, definition);
  for (const [operation, path] of operations) applyOperation(run, outline, operation, path);
  for (const [id, intent] of outline.intents) noteChange(run, outline, id, intent);
  if (outline.deleted.size > 0) inheritDependencies(run, outline);
  return outline;
}

function applyOperation(run: Run, outline: Outline, operation: Operation, path: string): void {
  const { definitions, faults } = outline;
  const target = operation.target_step_id;
  const refuse = (code: string, message: string, step_id = target): void => {
    faults.push({ code, path, message, step_id });
  };
  const intend = (id: string, fields: Partial<Intent> = {}): void => {
    const earlier = outline.intents.get(id);
    const rollback = operation.rollback === true || earlier?.rollback === true;
    outline.intents.set(id, {
      ...earlier,
      ...fields,
      path,
      rollback,
      reason: operation.reason ?? earlier?.reason ?? null,
    });
  };

  if (operation.operation === "SET_GOAL") return void (outline.goal = operation.goal);
  if (operation.operation === "SET_CONSTRAINTS") return void (outline.constraints = operation.constraints);
  if (operation.operation === "INSERT") {
    const { id } = operation.new_step_definition;
    if (definitions.has(id)) return void faults.push(duplicateStep(id, path));
    definitions.set(id, operation.new_step_definition);
    return intend(id);
  }
  if (operation.operation === "GUIDE" && (target === undefined || run.steps.has(target) || definitions.has(target))) {
    return void outline.guidance.push({ step_id: target ?? null, text: operation.text });
  }
  const definition = target === undefined ? undefined : definitions.get(target);
  if (!definition) return refuse("unknown_step", `${operation.operation} names "${target}", which is not a step`);
  const { id } = definition;
  const status = run.steps.get(id)?.status ?? "pending";

  switch (operation.operation) {
    case "MODIFY":
      if (operation.new_step_definition.id !== id) {
        return refuse("id_changed", `MODIFY cannot rename "${id}". Delete it, and insert the new step`);
      }
      definitions.set(id, operation.new_step_definition);
      return intend(id, operation.rollback && status === "succeeded" ? { state: "retry" } : {});
    case "REORDER":
      definitions.set(id, { ...definition, depends_on: operation.new_step_definition.depends_on });
      return intend(id);
    case "DELETE":
      definitions.delete(id);
      return intend(id);
    case "RETRY":
      return intend(id, { state: "retry" });
    case "SKIP":
      return intend(id, { state: "skip" });
    case "ACCEPT":
      if (status !== "held")
        return refuse("invalid_state", `Step "${id}" is ${status}, and has no held output to accept`);
      return intend(id, { state: "output", output: run.steps.get(id)?.output ?? null });
    case "SET_OUTPUT": {
      if (status === "running" || isOffBranch(status)) {
        return refuse("invalid_state", `Step "${id}" is ${status}, and cannot be given an output`);
      }
      const schema = definition.expect ?? toolNamed(run, definition.tool ?? "").output_schema;
      for (const { at, message } of schema ? mismatches(schema, operation.output) : []) {
        refuse("invalid_output", `Step "${id}": output${at} ${message}`);
      }
      return intend(id, { state: "output", output: operation.output });
    }
    case "SWITCH_BRANCH":
      if (!definition.branches?.includes(operation.branch)) {
        return refuse("unknown_branch", `Step "${id}" has no branch "${operation.branch}"`);
      }
      return intend(id, { branch: operation.branch });
  }
}

/** Tells a real change from one that leaves the step as it is, and guards completed work. */
function noteChange(run: Run, outline: Outline, id: string, intent: Intent): void {
  const step = run.steps.get(id);
  const definition = outline.definitions.get(id);
  if (!step) {
    if (definition) outline.named.add(id);
    return;
  }
  if (!definition) outline.deleted.add(id);
  else if (sameJson(definition, step.definition)) outline.definitions.set(id, step.definition);
  if (intent.branch === step.live_branch) delete intent.branch;
  if (isAlreadySo(step, intent)) delete intent.state;

  const after = outline.definitions.get(id);
  if (after === step.definition && !intent.state && intent.branch === undefined) return;
  outline.named.add(id);
  if (step.status === "succeeded" && !intent.rollback && !onlyChangesBranches(step.definition, after, intent)) {
    const message = `Step "${id}" is completed. To change, remove or redo it, flag the operation with "rollback": true`;
    outline.faults.push({ code: "completed_step_changed", path: intent.path, message, step_id: id });
  }
}

function isAlreadySo({ status, retry_at }: Step, { state }: Intent): boolean {
  if (state === "output") return false;
  if (isOffBranch(status)) return true;
  return state === "skip"
    ? status === "skipped"
    : status === "awaiting_approval" || (status === "pending" && !retry_at);
}

/** A decision point that takes another branch, or gains one, keeps what it did itself. */
export function onlyChangesBranches(
  before: StepDefinition,
  after: StepDefinition | undefined,
  intent: Intent,
): boolean {
  if (!before.branches || !after || intent.state) return false;
  return sameJson({ ...before, branches: [] }, { ...after, branches: [] });
}

/** Deleting the one step between a thousand and a thousand more links each of those with each of these. */
const MOST_INHERITED = 1_000_000;

/** A step that only waited for a deleted one waits for what that one waited for. */
function inheritDependencies(run: Run, { definitions, deleted, faults }: Outline): void {
  const inherited = new Map<string, string[]>();
  let links = 0;
  const bridged = (ids: readonly string[]): string[] => {
    for (const id of ids) links += inherited.get(id)?.length ?? 0;
    return links > MOST_INHERITED ? [] : [...new Set(ids.flatMap((id) => inherited.get(id) ?? id))];
  };
  const graph = new Map([...deleted].map((id) => [id, run.steps.get(id)?.dependencies ?? []]));
  for (const id of sortSteps(graph).order) inherited.set(id, bridged(graph.get(id) ?? []));
  for (const [id, definition] of definitions) {
    if (!definition.depends_on.some((needed) => deleted.has(needed))) continue;
    definitions.set(id, { ...definition, depends_on: bridged(definition.depends_on) });
  }
  if (links > MOST_INHERITED) {
    const message = `The deleted steps would pass on more than ${MOST_INHERITED.toLocaleString("en")} dependencies. SKIP them instead`;
    faults.push({ code: "too_many_dependencies", path: "/operations", message });
  }
}
