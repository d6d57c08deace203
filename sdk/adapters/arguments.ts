import { isDeepStrictEqual } from "node:util";
import { ToolError } from "../errors";
import { describe } from "../failure";
import { decode, encode } from "../json";
import type { JsonObject } from "../types";

// A framework parses a model's arguments with the tool's schema, which may transform them. People see, approve and edit
// the parsed values, as those are what the tool gets. So they must not be transformed a second time.

export type Parse = (value: unknown) => Promise<unknown>;

interface StandardJsonSchema {
  "~standard"?: { jsonSchema?: { output(options: object): { type?: unknown } } };
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  const prototype: unknown = typeof value === "object" && value !== null && Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null;
}

/** A call's arguments are an object. A tool that takes anything else has it under `input`. */
export function toArgs(input: unknown): object {
  return isRecord(input) ? input : { input };
}

/** The JSON Schema of what a schema parses to, if its library can tell (https://standardschema.dev/json-schema). */
export function parsedSchema(schema: object): object | undefined {
  const options = { target: "draft-07", libraryOptions: { unrepresentable: "any" } };
  try {
    const found = (schema as StandardJsonSchema)["~standard"]?.jsonSchema?.output(options);
    return found?.type === "object" ? found : undefined;
  } catch {
    // The standard's way to say that there is none.
    return undefined;
  }
}

/** The input for a call that a person edited. Each value is the one that they saw, in the tool's own type. */
export async function editedInput(original: unknown, edited: JsonObject, parse: Parse): Promise<unknown> {
  if (!isRecord(original)) return edited.input;
  let parsed: Record<string, unknown> = {};
  try {
    parsed = toArgs(await parse(edited)) as typeof parsed;
  } catch (error) {
    // A schema that refuses its own output cannot judge an edit of it.
    const canJudge = await parse(decode(encode(original))).then(
      (again) => sameJson(again, original),
      () => false,
    );
    if (canJudge) throw misfit(error);
  }
  const values = Object.entries(edited).map(([key, value]) => {
    const source = [original, parsed].find((input) => Object.hasOwn(input, key) && sameJson(input[key], value));
    return [key, source ? source[key] : value];
  });
  return Object.fromEntries(values);
}

/** The input for a tool that a person put in another's place, with arguments written as a model would. */
export function redirectedInput(args: JsonObject, parse: Parse): Promise<unknown> {
  return parse(args).catch((error: unknown) => Promise.reject(misfit(error)));
}

export function sameJson(left: unknown, right: unknown): boolean {
  return isDeepStrictEqual(decode(encode(left)), decode(encode(right)));
}

function misfit(error: unknown): ToolError {
  const message = `The changed arguments do not fit the tool's schema: ${describe(error)}`;
  return new ToolError(message, { kind: "invalid", retryable: false });
}
