import { isJsonObject, type Json, type JsonObject } from "@/lib/core/json";
import { isReference } from "@/lib/core/plan/references";
import { count } from "@/lib/core/text";
import { readSlot, slotsOf, type Reading, type Slot } from "./typed-value";

/** One item of a list that is being edited. */
export interface Row {
  /** Its place in the list that the form began with. A new row's is past the end of that. */
  origin: number;
  /** What was typed into its boxes, by their names. */
  typed: [string, string][];
}

export interface Box {
  slot: Slot;
  typed: string | undefined;
  reading: Reading;
}

const listIn = ({ initial }: Slot): Json[] => (Array.isArray(initial) ? initial : []);

export function initialRows(list: Slot): Row[] {
  return listIn(list).map((_, origin) => ({ origin, typed: [] }));
}

export function newRow(list: Slot, rows: Row[]): Row {
  return { origin: Math.max(listIn(list).length, ...rows.map(({ origin }) => origin + 1)), typed: [] };
}

/** A box for each member of an object, or else one box for the whole item. */
export function boxesOf(list: Slot, row: Row): { boxes: Box[]; isWhole: boolean } {
  const initial = listIn(list)[row.origin];
  const { items = {}, root } = list.rows ?? {};
  const isDescribed = "type" in items || "enum" in items || "properties" in items;
  const schema = initial === undefined && !isDescribed ? shapeOf(listIn(list)[0]) : items;
  const object = initial === undefined ? {} : initial;
  const members = isJsonObject(object) && !isReference(object) ? slotsOf(schema, object, root) : [];
  const slots = members.length > 0 ? members : [{ name: "", schema, required: true, initial }];
  const typed = new Map(row.typed);
  return {
    boxes: slots.map((slot) => ({ slot, typed: typed.get(slot.name), reading: readSlot(slot, typed.get(slot.name)) })),
    isWhole: members.length === 0,
  };
}

/** Where no schema describes the items, a new one is taken to be like the first. */
function shapeOf(example: Json | undefined): JsonObject {
  if (typeof example === "string") return { type: "string" };
  if (!isJsonObject(example) || isReference(example)) return {};
  const properties = Object.entries(example).map(([name, value]) => [
    name,
    typeof value === "string" ? { type: "string" } : {},
  ]);
  return { properties: Object.fromEntries(properties) };
}

/** The values by name, or null if a box has a fault. */
export function valuesOf(boxes: Pick<Box, "slot" | "reading">[]): JsonObject | null {
  if (boxes.some(({ reading }) => "error" in reading)) return null;
  return Object.fromEntries(
    boxes.flatMap(({ slot, reading }) =>
      "value" in reading && reading.value !== undefined ? [[slot.name, reading.value]] : [],
    ),
  );
}

/** The list in these rows. One that was not touched keeps its value exactly, and so does each such box. */
export function readRows(list: Slot, rows: Row[] | undefined): Reading {
  if (rows === undefined && list.initial !== undefined) return { value: list.initial };
  if (!rows?.length && list.initial === undefined && !list.required) return { value: undefined };
  const value: Json[] = [];
  for (const row of rows ?? []) {
    const { boxes, isWhole } = boxesOf(list, row);
    const values = valuesOf(boxes);
    if (values === null) return { error: `Item ${value.length + 1} needs mending.` };
    value.push(isWhole ? (values[""] ?? null) : values);
  }
  const { minItems, maxItems } = list.schema;
  if (typeof minItems === "number" && value.length < minItems)
    return { error: `List at least ${count(minItems, "item")}.` };
  if (typeof maxItems === "number" && value.length > maxItems)
    return { error: `List at most ${count(maxItems, "item")}.` };
  return { value };
}
