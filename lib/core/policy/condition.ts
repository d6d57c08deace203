import { celEnv, isCelError, parse, plan, type CelInput } from "@bufbuild/cel";
import { strings } from "@bufbuild/cel/ext";
import QuickLRU from "quick-lru";
import { isExactNumber, isJsonObject, type Json, type JsonObject } from "../json";
import { clip } from "../text";
import { strictEquality } from "./strict-equality";

export type Evaluation = { holds: boolean } | { problem: string };
type Program = (variables: Record<string, CelInput>) => unknown;

const environment = celEnv({ funcs: [...strings, ...strictEquality] });
const programs = new QuickLRU<string, Program>({ maxSize: 1000 });

/** Why a text is no CEL expression, or null if it is one. */
export function syntaxProblem(condition: string): string | null {
  try {
    compile(condition);
    return null;
  } catch (error) {
    return describe(error);
  }
}

/** Each argument is a variable, and `args` is all of them. */
export function evaluate(condition: string, args: JsonObject): Evaluation {
  try {
    const whole = toMap(args);
    // CEL would read `payee.country` from a variable of that very name before it looked inside `payee`.
    const named = [...whole].filter(([key]) => /^\w+$/.test(key));
    const variables = Object.assign(Object.create(null) as object, Object.fromEntries(named), { args: whole });
    const result = compile(condition)(variables);
    if (isCelError(result)) return { problem: describe(result) };
    return typeof result === "boolean" ? { holds: result } : { problem: "It is neither true nor false" };
  } catch (error) {
    return { problem: describe(error) };
  }
}

function compile(condition: string): Program {
  let program = programs.get(condition);
  if (!program) programs.set(condition, (program = plan(environment, parse(condition))));
  return program;
}

function toMap(object: JsonObject): Map<string, CelInput> {
  return new Map(Object.entries(object).map(([key, value]) => [key, toCel(value)]));
}

/** JSON's numbers are doubles in CEL. One that a double would round is an int, where it fits. */
function toCel(value: Json): CelInput {
  if (Array.isArray(value)) return value.map(toCel);
  if (isJsonObject(value)) return toMap(value);
  if (!isExactNumber(value)) return value;
  const whole = /^-?\d{1,19}$/.test(value.value) ? BigInt(value.value) : null;
  return whole !== null && BigInt.asIntN(64, whole) === whole ? whole : Number(value.value);
}

function describe(error: unknown): string {
  return clip(error instanceof Error ? error.message : String(error), 300);
}
