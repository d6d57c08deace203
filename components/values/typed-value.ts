import {
  atPointer,
  isExactNumber,
  isJsonObject,
  parseJson,
  sameJson,
  type Json,
  type JsonObject,
} from "@/lib/core/json";

import { jsonText } from "./json-text";

/** One box of a form: the part of a JSON Schema that describes it, and the value that it starts with. */
export interface Slot {
  name: string;
  schema: JsonObject;
  required: boolean;
  initial: Json | undefined;
  /** Set for a list that is edited in rows: the schema of its items, and the one that its `$ref`s point into. */
  rows?: { items: JsonObject; root: JsonObject };
}

const MOST_ROWS = 30;

export type Reading = { value: Json | undefined } | { error: string };

/** A slot for each member of `value`, then for each other property that the schema names. */
export function slotsOf(schema: JsonObject | undefined, value: JsonObject, root = schema ?? {}): Slot[] {
  const properties = new Map(Object.entries(isJsonObject(schema?.properties) ? schema.properties : {}));
  const members = new Map(Object.entries(value));
  const required = Array.isArray(schema?.required) ? schema.required : [];
  return [...new Set([...members.keys(), ...properties.keys()])].map((name) => {
    const given = properties.get(name);
    const own = isJsonObject(given) ? plain(given, root) : {};
    const initial = members.get(name);
    const rows = fitsRows(own, initial) && { items: isJsonObject(own.items) ? plain(own.items, root) : {}, root };
    return { name, schema: own, required: required.includes(name), initial, ...(rows && { rows }) };
  });
}

/** A reference, a tuple and a long list are easier to edit as JSON. */
function fitsRows({ type, items, prefixItems, enum: choices }: JsonObject, initial: Json | undefined): boolean {
  if (Array.isArray(items) || prefixItems || choices) return false;
  return Array.isArray(initial) ? initial.length <= MOST_ROWS : initial === undefined && type === "array";
}

/** Follows a local `$ref`, and writes "this or null" as `nullable`. Pydantic and zod give most fields in those forms. */
function plain({ $ref, anyOf, ...own }: JsonObject, root: JsonObject, hops = 5): JsonObject {
  const options = Array.isArray(anyOf) ? anyOf : Array.isArray(own.type) ? own.type.map((type) => ({ type })) : [];
  const [only, ...others] = options.filter((option) => !isJsonObject(option) || option.type !== "null");
  const target = typeof $ref === "string" && $ref.startsWith("#") ? atPointer(root, $ref.slice(1)) : only;
  if (!isJsonObject(target) || others.length > 0 || hops === 0) return own;
  const { type, ...rest } = own;
  return { ...plain(target, root, hops - 1), ...rest, ...(options.length > 1 && { nullable: true }) };
}

/** Whether the box holds plain text. Every other box holds JSON. */
export function holdsText(slot: Slot): boolean {
  if (choicesOf(slot)) return false;
  if (slot.initial !== undefined && typeof slot.initial !== "string") return false;
  return slot.schema.type === "string" || (slot.schema.type === undefined && slot.initial !== undefined);
}

export function choicesOf({ schema, initial }: Slot): Json[] | undefined {
  const choices = schema.type === "boolean" ? [true, false] : schema.enum;
  if (!Array.isArray(choices)) return undefined;
  return initial === undefined || choices.some((choice) => sameJson(choice, initial)) ? choices : undefined;
}

export function initialText(slot: Slot): string {
  if (slot.initial === undefined) return "";
  return typeof slot.initial === "string" && holdsText(slot) ? slot.initial : jsonText(slot.initial);
}

/** The value in a box. One that was not touched keeps its value exactly. The server checks the rest of the schema. */
export function readSlot(slot: Slot, typed: string | undefined): Reading {
  if (typed === undefined && slot.initial !== undefined) return { value: slot.initial };
  const { nullable, type } = slot.schema;
  if (nullable && (typed ? typed.trim() === "null" && !holdsText(slot) : slot.required)) return { value: null };
  if (!typed) return slot.required ? { error: "This is required." } : { value: undefined };
  // Plain words typed over a reference are the text that the schema asks for.
  if (holdsText(slot) || (type === "string" && !choicesOf(slot) && !/^\s*["{]/.test(typed))) return { value: typed };

  const numeric = type === "integer" || type === "number";
  let value: Json;
  try {
    value = parseJson(typed);
  } catch {
    return { error: numeric ? "Enter a number." : 'Enter JSON, such as 40, "text" or {"key": true}.' };
  }
  if (type === "object" && !isJsonObject(value)) return { error: "Enter a JSON object, in braces." };
  const isReference = isJsonObject(value) && "$from" in value;
  if (type === "array" && !Array.isArray(value) && !isReference) return { error: "Enter a JSON list, in brackets." };
  const error = numeric && !isReference ? numberError(value, slot.schema) : undefined;
  return error ? { error } : { value };
}

function numberError(value: Json, schema: JsonObject): string | undefined {
  const { type, minimum, maximum, exclusiveMinimum: above, exclusiveMaximum: below } = schema;
  if (typeof value !== "number" && !isExactNumber(value)) return "Enter a number.";
  const amount = Number(value.toString());
  if (type === "integer" && !Number.isInteger(amount)) return "Enter a whole number.";
  if (typeof minimum === "number" && amount < minimum) return `Enter ${minimum} or more.`;
  if (typeof maximum === "number" && amount > maximum) return `Enter ${maximum} or less.`;
  if (typeof above === "number" && amount <= above) return `Enter more than ${above}.`;
  if (typeof below === "number" && amount >= below) return `Enter less than ${below}.`;
  return undefined;
}
