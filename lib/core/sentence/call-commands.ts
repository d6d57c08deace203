import { stringifyJson, type JsonObject } from "../json";
import { maskJson } from "../mask";
import { sourcesOf } from "../plan/references";
import type { StepDefinition } from "../plan/step";
import { resolveArgs } from "../run/resolve-args";
import { clip, listOf } from "../text";
import { carryArgs } from "./carry-args";
import { namesStep, pickStep, pickTool } from "./choose";
import type { Phrase } from "./phrase";
import { readValue } from "./read-value";
import { Shape } from "./schema-shape";
import { setArgument } from "./set-argument";
import { cite, Unclear } from "./unclear";
import type { Workbench } from "./workbench";

const IN_STEP = / (?:in|on|for|of) /;
const TO_VALUE = / to | ?= ?/;
const NEXT_ASSIGNMENT = /(?:,? and |, ?)(?=(?:the )?[\w./[\]-]{1,100}(?: to | ?=))/;
const MOST_ASSIGNMENTS = 30;

/** `amount to 40 [and currency to EUR] [in STEP]`, or `amount in STEP to 40`. */
export function set(bench: Workbench, rest: Phrase, verb: string): string {
  const [path, value] = rest.splits(TO_VALUE)[0] ?? [];
  if (!path || !value) throw new Unclear("Say which argument and which value: “set ARGUMENT to VALUE in STEP”.");
  const mayAdd = verb.toLowerCase() === "set";
  const early = splitOffStep(bench, path);
  if (early) {
    const id = pickStep(bench, early.step);
    return `set ${setArgument(bench, id, early.rest, value, mayAdd)} in ${cite(id)}`;
  }
  const late = splitOffStep(bench, rest);
  const id = pickStep(bench, late?.step);
  return `set ${assign(bench, id, late?.rest ?? rest, mayAdd)} in ${cite(id)}`;
}

/** Parts "… in STEP". If no step has the name, the words after the last "in" are taken for it, to be asked about. */
function splitOffStep(bench: Workbench, phrase: Phrase): { rest: Phrase; step: Phrase } | undefined {
  const splits = phrase.splits(IN_STEP);
  const named = splits.find(([, step]) => namesStep(bench, step));
  if (named) return { rest: named[0], step: named[1] };
  const [rest, step] = splits.findLast(([, , word]) => word === "in") ?? [];
  return rest && step && { rest, step };
}

function assign(bench: Workbench, id: string, assignments: Phrase, mayAdd: boolean): string {
  const parts = assignments.parts(NEXT_ASSIGNMENT);
  if (parts.length > MOST_ASSIGNMENTS) throw new Unclear(`One command sets at most ${MOST_ASSIGNMENTS} arguments.`);
  const done = parts.map((part) => {
    const [path, value] = part.splits(TO_VALUE)[0] ?? [];
    if (!path || !value) throw new Unclear(`${cite(part.text)} sets nothing. Write “ARGUMENT = VALUE”.`);
    return setArgument(bench, id, path, value, mayAdd);
  });
  return listOf(done);
}

/** `STEP to VALUE`. */
export function setOutput(bench: Workbench, rest: Phrase): string {
  const splits = rest.splits(/(?:^| )to /);
  const [step, value] = splits.find(([name]) => namesStep(bench, name)) ?? splits[0] ?? [];
  if (!value) throw new Unclear("Say what the output is: “set the output of STEP to VALUE”.");
  const id = pickStep(bench, step);
  const definition = bench.step(id);
  const output = readValue(
    "the output",
    value,
    new Shape(definition.expect ?? bench.toolOf(definition).output_schema),
    null,
  );
  bench.add({ operation: "SET_OUTPUT", target_step_id: id, output });
  return `give ${cite(id)} the output ${clip(stringifyJson(maskJson(output)), 120)}`;
}

/** `TOOL [instead] [instead of TOOL] [for STEP] [with ARGUMENT = VALUE]`. */
export function use(bench: Workbench, rest: Phrase): string {
  const [call = rest, assignments] = rest.splits(/ with (?=[^ ]{1,100}(?: ?=| to ))/)[0] ?? [];
  const said = call.trimmed(/,? instead$/i);
  const [toolName = said, where, word] =
    said.splits(/,? (?:instead of|rather than|in place of|(?:instead )?(?:for|in|on)) /)[0] ?? [];
  // "Instead of TOOL for STEP" names the step twice, and the two must agree.
  const [former, step] =
    where && !namesStep(bench, where) && /of|than/.test(word ?? "") ? (where.splits(IN_STEP)[0] ?? []) : [];
  const done = switchTool(bench, toolName, step ?? where, former);
  return assignments ? `${done}, and set ${assign(bench, bench.lastStepId ?? "", assignments, true)}` : done;
}

/** `STEP with TOOL`. */
export function replace(bench: Workbench, rest: Phrase): string {
  const [step, toolName] = rest.splits(/ (?:with|by|for) /).at(-1) ?? [];
  if (!toolName) throw new Unclear("Say which tool takes its place: “replace STEP with TOOL”.");
  return switchTool(bench, toolName, step);
}

function switchTool(bench: Workbench, toolName: Phrase, stepName: Phrase | undefined, former?: Phrase): string {
  const tool = pickTool(bench, toolName);
  const id = pickStep(bench, stepName);
  const step = bench.step(id);
  const old = bench.toolOf(step);
  if (former && pickTool(bench, former).name !== old.name) {
    throw new Unclear(`${cite(id)} calls ${old.name}, and not ${cite(former.content)}.`);
  }
  if (old.name === tool.name) throw new Unclear(`${cite(id)} already calls ${tool.name}.`);
  const args = carryArgs(step.args, old, tool);
  bench.change(id, { tool: tool.name, args });
  const lost = Object.keys(step.args).filter((key) => !Object.hasOwn(args, key));
  return `use ${tool.name} instead of ${old.name} in ${cite(id)}${lost.length > 0 ? `, which loses ${listOf(lost)}` : ""}`;
}

/** `TOOL before|after STEP`, with `with ARGUMENT = VALUE` or `with the same arguments` after either. */
export function insert(bench: Workbench, rest: Phrase): string {
  const [left, right, side] = rest.splits(/ (?:before|after) /)[0] ?? [];
  if (!left || !right) throw new Unclear("Say where the new step goes: “add TOOL before STEP”, or “after STEP”.");
  const [toolName = left, early] = left.splits(/ with /)[0] ?? [];
  const [stepName = right, given = early] = early || namesStep(bench, right) ? [] : (right.splits(/ with /)[0] ?? []);
  const tool = pickTool(bench, toolName);
  const anchor = bench.step(pickStep(bench, stepName, () => true));
  const others = given?.without(/^(?:the same|its) arg(?:ument)?s(?:,? (?:and|but) |, |$)/i);
  const taken = new Set(bench.stepIds);
  let id = tool.name;
  for (let suffix = 2; taken.has(id); suffix++) id = `${tool.name}_${suffix}`;

  const step: StepDefinition = {
    id,
    tool: tool.name,
    args: others ? carryArgs(argsUsed(bench, anchor), bench.toolOf(anchor), tool) : {},
    depends_on: side === "after" ? [anchor.id] : waitsOf(bench, anchor),
    ...(anchor.branch !== undefined && { branch: anchor.branch }),
  };
  bench.add({ operation: "INSERT", new_step_definition: step });
  if (side === "before") bench.change(anchor.id, { depends_on: [...anchor.depends_on, id] });
  const assignments = others ?? given;
  const values = assignments?.isEmpty === false ? `, and set ${assign(bench, id, assignments, true)}` : "";
  bench.lastStepId = id;
  return `add a call of ${tool.name} ${side} ${cite(anchor.id)}${values}`;
}

/** Of a completed step, the values that it ran with: a step that undoes it must not read them anew. */
function argsUsed({ run }: Workbench, { id, args }: StepDefinition): JsonObject {
  const step = run.steps.get(id);
  if (step?.status !== "succeeded") return args;
  return run.head.open
    ? step.definition.args
    : resolveArgs(step.definition.args, (source) => run.steps.get(source)).args;
}

function waitsOf({ run }: Workbench, { args, depends_on }: StepDefinition): string[] {
  if (run.head.open) return [];
  return [...new Set([...depends_on, ...sourcesOf(args)])];
}
