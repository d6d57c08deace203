import { atPointer, sameJson, type Json, type JsonObject } from "../../core/json";
import { isSecretName, MASK, maskJson } from "../../core/mask";
import { isLiteralObject, isReference } from "../../core/plan/references";

/** The changes without those that only repeat what stands, as it is or as it was shown with its secrets masked. */
export function realChanges(args: JsonObject, changes: JsonObject, secret = false): JsonObject {
  const entries = Object.entries(changes).flatMap(([key, change]): [string, Json][] => {
    const old = Object.hasOwn(args, key) ? args[key] : undefined;
    if (old === undefined) return [[key, change]];
    const isSecret = secret || isSecretName(key);
    if (change === MASK || sameJson(old, change) || sameJson(maskJson(old, isSecret), change)) return [];
    return [[key, isLiteralObject(old) && isLiteralObject(change) ? realChanges(old, change, isSecret) : change]];
  });
  return Object.fromEntries(entries);
}

/** Objects are merged key by key. Lists, references and all else are replaced whole. */
export function mergeArgs(args: JsonObject, changes: JsonObject): JsonObject {
  if (Object.keys(changes).length === 0) return args;
  if ([args, changes].some(isReference)) return changes;
  const merged = new Map(Object.entries(args));
  for (const [key, change] of Object.entries(changes)) {
    const old = merged.get(key);
    merged.set(key, isLiteralObject(old) && isLiteralObject(change) ? mergeArgs(old, change) : change);
  }
  return Object.fromEntries(merged);
}

/** The arguments without the value at a JSON Pointer, or undefined if there is none. */
export function withoutArg(args: JsonObject, pointer: string): JsonObject | undefined {
  if (atPointer(args, pointer) === undefined) return undefined;
  const keys = pointer.split("/").map((token) => token.replaceAll("~1", "/").replaceAll("~0", "~"));
  const remove = (value: Json, depth: number): Json => {
    const entries = Object.entries(value as JsonObject).flatMap(([key, item]): [string, Json][] => {
      if (key !== keys[depth]) return [[key, item]];
      return depth === keys.length - 1 ? [] : [[key, remove(item, depth + 1)]];
    });
    return Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
  };
  return remove(args, 1) as JsonObject;
}
