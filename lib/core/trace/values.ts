import { isExactNumber, isJsonObject, nestsDeeperThan, parseJson, stringifyJson } from "../json";
import type { Json, JsonObject } from "../json";
import { clip } from "../text";

export const DEFAULT_MAX_DEPTH = 100;

// Leaves room, within the 500 characters of a name, for the suffix that makes an id unique.
const LONGEST_NAME = 480;

/** A string or a number as a valid `name`, or undefined for anything else. */
export function nameOf(value: Json | undefined): string | undefined {
  if (typeof value === "number" || isExactNumber(value)) return value.toString();
  if (typeof value !== "string" || value === "") return undefined;
  return clip(value, LONGEST_NAME)
    .toWellFormed()
    .replace(/\p{Cc}/gu, "\ufffd");
}

export function firstName(object: JsonObject, keys: readonly string[]): string | undefined {
  return keys.map((key) => nameOf(object[key])).find((name) => name !== undefined);
}

/** The object or list that a string holds as JSON. Any other value comes back as it is. */
export function unpacked(value: Json | undefined): Json | undefined {
  if (typeof value !== "string" || !/^\s*[[{]/.test(value)) return value;
  try {
    const parsed = parseJson(value);
    return nestsDeeperThan(parsed, DEFAULT_MAX_DEPTH) ? value : parsed;
  } catch {
    return value;
  }
}

/** Arguments that are no JSON object, such as free text or JSON that the model broke, are kept under `input`. */
export function argsOf(value: Json | undefined): JsonObject {
  const args = unpacked(value) ?? "";
  if (isJsonObject(args)) return args;
  return args === "" ? {} : { input: args };
}

export function objectOf(value: Json | undefined): JsonObject {
  return isJsonObject(value) ? value : {};
}

export function objectsOf(value: Json | undefined): JsonObject[] {
  return Array.isArray(value) ? value.filter(isJsonObject) : [];
}

export function asText(value: Json | undefined): string {
  return typeof value === "string" ? value : value == null ? "" : stringifyJson(value);
}
