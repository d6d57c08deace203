import { closest, distance } from "fastest-levenshtein";
import type { JsonObject } from "../json";
import { invalid, type Fault, type Refusal } from "../refusal";
import { clip, listOf } from "../text";
import { decisionPoints, graphOf, sortSteps, type Graph } from "./graph";
import { mismatches, schemaProblem } from "./json-schema";
import type { Plan } from "./plan";
import { referencesIn } from "./references";
import type { StepDefinition } from "./step";
import type { Tool } from "./tool";

/** Every fault of a submitted plan. */
export function planFaults(plan: Pick<Plan, "tools" | "steps" | "open">): Fault[] {
  if (plan.open && plan.steps.length > 0) {
    const message = "An open run takes its steps from the agent's calls. Leave out `steps`, or leave out `open`";
    return [...catalogFaults(plan.tools), { code: "steps_in_open_run", path: "/steps", message }];
  }
  const tools = new Map(plan.tools.map((tool) => [tool.name, tool]));
  const paths = new Map<string, string>();
  const faults = plan.steps.flatMap((step, index): Fault[] => {
    const path = `/steps/${index}`;
    const own = stepFaults(step, tools, path);
    if (paths.has(step.id)) return [duplicateStep(step.id, `${path}/id`), ...own];
    paths.set(step.id, path);
    return own;
  });
  const graph = graphOf(plan.steps);
  const pathOf = (id: string): string => paths.get(id) ?? "/steps";
  return [
    ...catalogFaults(plan.tools),
    ...faults,
    ...structureFaults(plan.steps, graph, pathOf),
    ...cycleFaults(sortSteps(graph).cycles, pathOf),
  ];
}

export function catalogFaults(tools: readonly Tool[]): Fault[] {
  const names = new Set(tools.map((tool) => tool.name));
  const seen = new Set<string>();
  return tools.flatMap((tool, index) => {
    const path = `/tools/${index}`;
    const faults = [
      ...schemaFaults(tool.input_schema, `${path}/input_schema`, `The input schema of "${tool.name}"`),
      ...schemaFaults(tool.output_schema, `${path}/output_schema`, `The output schema of "${tool.name}"`),
    ];
    if (seen.has(tool.name)) {
      faults.push({ code: "duplicate_tool", path: `${path}/name`, message: `Two tools are named "${tool.name}"` });
    }
    if (tool.compensate_with !== undefined && !names.has(tool.compensate_with)) {
      const message = `"${tool.name}" is undone by "${tool.compensate_with}", which is not in the catalog`;
      faults.push({ code: "unknown_tool", path: `${path}/compensate_with`, message });
    }
    seen.add(tool.name);
    return faults;
  });
}

export function schemaFaults(schema: JsonObject | null | undefined, path: string, what: string): Fault[] {
  const problem = schema ? schemaProblem(schema) : null;
  return problem === null
    ? []
    : [{ code: "invalid_schema", path, message: `${what} is not a JSON Schema: ${problem}` }];
}

/** The faults of one step by itself. With `literal`, a `$from` in its arguments is plain data. */
export function stepFaults(
  step: StepDefinition,
  tools: ReadonlyMap<string, Tool>,
  path: string,
  literal = false,
): Fault[] {
  const fault = (code: string, at: string, message: string): Fault => ({ code, path: path + at, message });
  const references = literal ? [] : referencesIn(step.args);
  const faults = schemaFaults(step.expect, `${path}/expect`, `The \`expect\` of step "${step.id}"`);
  for (const { at } of references.filter((reference) => reference.from.length === 0)) {
    const message = `Step "${step.id}": a reference is {"$from": "step id", "path": "/json/pointer"} and nothing else`;
    faults.push(fault("invalid_reference", `/args${at}`, message));
  }
  const tool = step.tool === undefined ? undefined : tools.get(step.tool);
  if (step.tool === undefined) {
    if (!step.branches) faults.push(fault("missing_tool", "/tool", `Step "${step.id}" names no tool`));
    if (step.requires_approval) {
      faults.push(fault("missing_tool", "/requires_approval", `Step "${step.id}" has no call to approve`));
    }
  } else if (!tool) {
    const message = `Step "${step.id}" uses "${step.tool}", which is not in the catalog${hint(step.tool, tools)}`;
    faults.push(fault("unknown_tool", "/tool", message));
  } else if (tool.input_schema && schemaProblem(tool.input_schema) === null) {
    const unknownAt = references.map((reference) => reference.at);
    for (const { at, message } of mismatches(tool.input_schema, step.args, unknownAt)) {
      faults.push(fault("invalid_args", `/args${at}`, `Step "${step.id}": args${at} ${message}, for "${tool.name}"`));
    }
  }
  return faults.map((found) => ({ ...found, step_id: step.id }));
}

/** Links to steps and branches that do not exist. A link to one of `deleted` is a dangling reference. */
export function structureFaults(
  steps: readonly StepDefinition[],
  graph: Graph,
  pathOf: (stepId: string) => string,
  deleted: ReadonlySet<string> = new Set(),
): Fault[] {
  const faults: Fault[] = [];
  const points = decisionPoints(steps);
  const branches = new Set<string>();
  const add = ({ id }: StepDefinition, code: string, message: string): number =>
    faults.push({ code, path: pathOf(id), message: `Step "${id}" ${message}`, step_id: id });
  for (const step of steps) {
    for (const id of graph.get(step.id) ?? []) {
      if (graph.has(id)) continue;
      if (deleted.has(id)) add(step, "dangling_reference", `reads the output of "${id}", which would be deleted`);
      else add(step, "unknown_step", `needs "${clip(id, 100)}", which is not a step`);
    }
    if (step.branch !== undefined && !points.has(step.branch)) {
      add(step, "unknown_branch", `is in the branch "${step.branch}", which no decision point has`);
    }
    for (const branch of step.branches ?? []) {
      if (branches.has(branch)) add(step, "duplicate_branch", `declares the branch "${branch}", whose name is taken`);
      branches.add(branch);
    }
  }
  return faults;
}

export function cycleFaults(cycles: readonly string[][], pathOf: (stepId: string) => string): Fault[] {
  return cycles.map(([first = "", ...others]) => ({
    code: "cycle",
    path: pathOf(first),
    step_id: first,
    message: `Step "${first}" waits for itself${others.length > 0 ? `, through ${listOf(others, 10)}` : ""}`,
  }));
}

export function duplicateStep(id: string, path: string): Fault {
  return { code: "duplicate_step", path, message: `The step id "${id}" is taken`, step_id: id };
}

function hint(name: string, tools: ReadonlyMap<string, Tool>): string {
  if (tools.size === 0 || tools.size > 200) return "";
  const nearest = closest(name, [...tools.keys()]);
  return distance(name, nearest) <= 3 ? `. Did you mean "${nearest}"?` : "";
}

export function tooManySteps(limit: number, path: string): Refusal {
  const message = `A run holds at most ${limit.toLocaleString("en")} steps. Split the work into several runs`;
  return invalid("too_many_steps", [{ code: "too_many_steps", path, message }]);
}
