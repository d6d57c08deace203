import { atPointer, stringifyJson, toPointer, type Json, type JsonObject } from "../../core/json";
import type { StepDefinition } from "../../core/plan/step";
import { isReference } from "../../core/plan/references";
import { allSteps } from "../../core/run/lookup";
import { toolNamed, type Run } from "../../core/run/state";
import { Phrase, quoted } from "../../core/sentence/phrase";
import { readValue } from "../../core/sentence/read-value";
import { Shape } from "../../core/sentence/schema-shape";
import { Unclear } from "../../core/sentence/unclear";
import { listOf } from "../../core/text";

/** `args` that set one argument, such as `options.urgent`, to a value of the type that it takes. Text says why not. */
export function oneArgument(run: Run, step: StepDefinition, name: string, value: Json): JsonObject | string {
  const keys = keysOf(step, name);
  if (!takes(run, step, name)) {
    const others = allSteps(run).filter(({ definition }) => takes(run, definition, name));
    const ids = others.map(({ definition }) => `"${definition.id}"`);
    return `Step "${step.id}" has no argument "${name}". ${ids.length > 0 ? `It belongs to ${listOf(ids, 5)}` : "Use `args` to add one"}`;
  }
  const old = atPointer(step.args, toPointer(keys));
  const phrase = Phrase.of(typeof value === "string" ? quoted(value) : stringifyJson(value));
  try {
    const known = old === undefined || isReference(old) ? undefined : old;
    const typed = value === "" ? value : readValue(name, phrase, shapeAt(run, step, keys), known);
    return keys.reduceRight((inner: Json, key) => ({ [key]: inner }), typed) as JsonObject;
  } catch (error) {
    if (error instanceof Unclear) return error.message;
    throw error;
  }
}

function keysOf({ args }: StepDefinition, name: string): string[] {
  return Object.hasOwn(args, name) ? [name] : name.split(".");
}

function shapeAt(run: Run, { tool = "" }: StepDefinition, keys: readonly string[]): Shape {
  return keys.reduce((shape, key) => shape.at(key), new Shape(toolNamed(run, tool).input_schema));
}

/** Few schemas forbid other arguments, so the validator would let one pass that was meant for another step. */
function takes(run: Run, step: StepDefinition, name: string): boolean {
  const keys = keysOf(step, name);
  const parents = keys.slice(0, -1).map((_, index) => atPointer(step.args, toPointer(keys.slice(0, index + 1))));
  // Lists and references are replaced whole, and never merged.
  if (parents.some((parent) => parent !== undefined && (Array.isArray(parent) || isReference(parent)))) return false;
  const isGiven = atPointer(step.args, toPointer(keys)) !== undefined;
  return isGiven || shapeAt(run, step, keys.slice(0, -1)).keys.includes(keys.at(-1) ?? "");
}
