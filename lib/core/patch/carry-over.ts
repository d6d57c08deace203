import { mapJson, sameJson, stableJson, type Json, type JsonObject } from "../json";
import { isLiteralObject } from "../plan/references";
import type { StepDefinition } from "../plan/step";
import { Refusal } from "../refusal";
import { clip } from "../text";
import { isEditOfAnother, SHORTEST_QUOTE } from "./borrowed-values";

type Fields = Map<string, Json>;

/** The troubled call's arguments, in the first run and in this one. */
export type ArgsPair = [theirs: JsonObject, ours: JsonObject];

/** The arguments of an inserted step. Where they repeat one of the troubled call, under its name, they take ours. */
export function insertedArgs(args: JsonObject, written: ArgsPair, resolved: ArgsPair): JsonObject {
  const placeOf = ({ path, theirs }: Leaf): string => stableJson([path, theirs]);
  const leaves = new Map([...leavesOf(...resolved), ...leavesOf(...written)].map((leaf) => [placeOf(leaf), leaf]));
  return withOwnValues(args, [...leaves.values()]) as JsonObject;
}

/** `ours`, changed as `before` was changed into `after`. */
export function changedStep(before: StepDefinition, after: StepDefinition, ours: StepDefinition): StepDefinition {
  const kept = new Set(leavesOf(after.args, after.args).map(({ path }) => path));
  const leaves = leavesOf(before.args, ours.args);
  const moved = leaves.filter(({ path }) => !kept.has(path));
  const fields = ({ args, depends_on, tool, ...rest }: StepDefinition): JsonObject => rest;
  return {
    ...(changed(fields(before), fields(after), fields(ours), (value) => value) as Omit<StepDefinition, "args">),
    tool: before.tool === after.tool ? ours.tool : after.tool,
    depends_on: changedList(before.depends_on, after.depends_on, ours.depends_on),
    args: changed(before.args, after.args, ours.args, (value) => withMovedValues(value, moved, leaves)),
  };
}

/** `ours`, with the keys that differ between `before` and `after` set or removed likewise. */
function changed(before: JsonObject, after: JsonObject, ours: JsonObject, adopt: (value: Json) => Json): JsonObject {
  const [was, now, result] = [before, after, ours].map((object) => new Map(Object.entries(object))) as [
    Fields,
    Fields,
    Fields,
  ];
  for (const key of was.keys()) if (!now.has(key)) result.delete(key);
  for (const [key, value] of now) {
    const [old, own] = [was.get(key), result.get(key)];
    if (old !== undefined && sameJson(old, value)) continue;
    if (isLiteralObject(old) && isLiteralObject(value) && isLiteralObject(own)) {
      result.set(key, changed(old, value, own, adopt));
      continue;
    }
    const adopted = adopt(value);
    if (old !== undefined && sameJson(adopted, value) && isEditOfAnother(old, value, own)) {
      throw misfit(`The patch keeps a part of the first run's "${clip(key, 100)}", and this run has another`);
    }
    result.set(key, adopted);
  }
  return Object.fromEntries(result);
}

export function changedList(before: string[], after: string[], ours: string[]): string[] {
  const stays = ours.filter((id) => after.includes(id) || !before.includes(id));
  return [...new Set([...stays, ...after.filter((id) => !before.includes(id))])];
}

/** A value of the first run's call, and what this run's call has in the same place. */
interface Leaf {
  path: string;
  key: string;
  theirs: Json;
  ours: Json | undefined;
}

function leavesOf(theirs: JsonObject, ours: Json | undefined, path = ""): Leaf[] {
  return Object.entries(theirs).flatMap(([key, value]) => {
    const own = isLiteralObject(ours) && Object.hasOwn(ours, key) ? ours[key] : undefined;
    const at = `${path}/${key}`;
    return isLiteralObject(value) ? leavesOf(value, own, at) : { path: at, key, theirs: value, ours: own };
  });
}

/** An argument that the patch only renamed or moved keeps this run's value. */
function withMovedValues(value: Json, moved: Leaf[], all: Leaf[]): Json {
  return mapJson(value, (part) => {
    const origins = moved.filter(({ theirs }) => sameJson(theirs, part));
    if (origins.length > 0) return theOne(origins);
    refuseQuoted(part, all);
    return undefined;
  });
}

function withOwnValues(value: Json, leaves: Leaf[], key = ""): Json {
  const origins = leaves.filter(({ theirs }) => sameJson(theirs, value));
  const named = origins.filter((leaf) => leaf.key === key);
  if (named.length > 0) return theOne(named);
  const differing = origins.find(({ ours }) => !sameJson(ours, value));
  if (differing && typeof value !== "boolean") throw unclear(differing);
  refuseQuoted(value, leaves);
  if (Array.isArray(value)) return value.map((item) => withOwnValues(item, leaves, key));
  if (!isLiteralObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, withOwnValues(item, leaves, name)]));
}

/** A new text that quotes the first run's order number would name that order in every run. */
function refuseQuoted(value: Json, leaves: Leaf[]): void {
  if (typeof value !== "string") return;
  const quoted = leaves.find(({ theirs, ours }) => {
    const text = typeof theirs === "string" ? theirs : stableJson(theirs);
    return text.length >= SHORTEST_QUOTE && text !== value && !sameJson(theirs, ours) && value.includes(text);
  });
  if (quoted) throw unclear(quoted);
}

function theOne([first, ...others]: Leaf[]): Json {
  if (first?.ours === undefined || others.some(({ ours }) => !sameJson(ours, first.ours))) throw unclear(first);
  return first.ours;
}

function unclear(leaf: Leaf | undefined): Refusal {
  return misfit(`The patch uses the first run's value of args${leaf?.path}, and it is unclear what that is here`);
}

export function misfit(message: string): Refusal {
  return new Refusal("invalid", "patch_does_not_fit", message);
}
