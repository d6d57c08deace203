import { Ajv, type ErrorObject, type Options, type ValidateFunction } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import QuickLRU from "quick-lru";
import { RE2JS } from "re2js";
import { isExactNumber, mapJson, type Json, type JsonObject } from "../json";
import { clip } from "../text";

export interface Mismatch {
  /** A JSON Pointer into the value. */
  at: string;
  message: string;
}

/** RE2 matches in linear time, so no `pattern` can stall the server. One that needs backtracking is not enforced. */
function linearRegExp(pattern: string): { test: (text: string) => boolean; toString: () => string } {
  let test: (text: string) => boolean;
  try {
    const compiled = RE2JS.compile(RE2JS.translateRegExp(pattern));
    test = (text) => compiled.test(text);
  } catch {
    test = () => true;
  }
  // Ajv tells patterns apart by their text.
  return { test, toString: () => pattern };
}

const options: Options = {
  strict: false,
  allErrors: true,
  logger: false,
  ownProperties: true,
  validateFormats: false,
  multipleOfPrecision: 9,
  code: { regExp: Object.assign(linearRegExp, { code: "linearRegExp" }), optimize: false },
};
const drafts = [Ajv2020, Ajv].map((Draft) => ({ Draft, judge: new Draft(options) }));

const byText = new QuickLRU<string, ValidateFunction | string>({ maxSize: 1000 });
const byIdentity = new WeakMap<JsonObject, ValidateFunction | string>();

/** The compiled schema, or what is wrong with it. */
function validatorOf(schema: JsonObject): ValidateFunction | string {
  let validator = byIdentity.get(schema);
  if (validator === undefined) {
    const plain = rounded(schema) as JsonObject;
    const text = JSON.stringify(plain);
    validator = byText.get(text) ?? compile(plain);
    byText.set(text, validator);
    byIdentity.set(schema, validator);
  }
  return validator;
}

function compile({ $schema, ...rest }: JsonObject): ValidateFunction | string {
  const schema = { ...rest, $async: false as const };
  const candidates = typeof $schema === "string" && $schema.includes("draft-0") ? drafts.slice(1) : drafts;
  const draft = candidates.find(({ judge }) => judge.validateSchema(schema));
  if (!draft) return candidates[0]?.judge.errorsText(undefined, { dataVar: "schema" }) ?? "";
  try {
    // An instance of its own, so that one user's `$id` never meets another's.
    return new draft.Draft({ ...options, meta: false, validateSchema: false }).compile(schema);
  } catch (error) {
    return (error as Error).message;
  }
}

function rounded(value: Json): Json {
  return mapJson(value, (item) => (isExactNumber(item) ? Number(item.value) : undefined));
}

/** Why this is not a JSON Schema of draft 7 or 2020-12, or null if it is one. */
export function schemaProblem(schema: JsonObject): string | null {
  const validator = validatorOf(schema);
  return typeof validator === "string" ? clip(validator, 500) : null;
}

const LOOKS_AT_THE_WHOLE = new Set(["anyOf", "oneOf", "not", "if", "contains", "enum", "const", "uniqueItems"]);

/** Where a value does not fit a schema. Nothing is held against the places in `unknownAt`, which are filled later. */
export function mismatches(schema: JsonObject, value: Json, unknownAt: readonly string[] = []): Mismatch[] {
  const validator = validatorOf(schema);
  if (typeof validator === "string") return [{ at: "", message: `cannot be checked: ${validator}` }];
  try {
    if (validator(rounded(value))) return [];
  } catch {
    return [{ at: "", message: "cannot be checked: the schema refers to itself without end" }];
  }
  const errors = validator.errors ?? [];
  const aboveUnknown = new Set(unknownAt.flatMap(placesAbove));
  const undecided = new Set(unknownAt);
  for (const { keyword, instancePath } of errors) {
    if (LOOKS_AT_THE_WHOLE.has(keyword) && aboveUnknown.has(instancePath)) undecided.add(instancePath);
  }
  return errors
    .filter((error) => !placesAbove(error.instancePath).some((place) => undecided.has(place)))
    .map((error) => ({ at: error.instancePath, message: describe(error) }));
}

/** "/a/b" gives "", "/a" and "/a/b". */
export function placesAbove(pointer: string): string[] {
  return pointer.split("/").map((_, index, tokens) => tokens.slice(0, index + 1).join("/"));
}

function describe({ message = "is not valid", params }: ErrorObject): string {
  const detail: unknown = params.additionalProperty ?? params.allowedValues ?? params.allowedValue;
  return detail === undefined ? message : `${message}: ${clip(JSON.stringify(detail), 200)}`;
}
