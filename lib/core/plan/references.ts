import { isJsonObject, toPointer, type Json, type JsonObject } from "../json";

export interface Reference {
  /** Where it stands in the arguments, as a JSON Pointer. */
  at: string;
  /** Empty if the reference is malformed. */
  from: string[];
  path: string;
}

export function isReference(value: Json): value is JsonObject {
  return isJsonObject(value) && Object.hasOwn(value, "$from");
}

export function isLiteralObject(value: Json | undefined): value is JsonObject {
  return isJsonObject(value) && !isReference(value);
}

export function readReference(value: JsonObject): Omit<Reference, "at"> {
  const from = [value.$from].flat();
  const path = value.path ?? "";
  const wellFormed =
    from.every((id) => typeof id === "string") &&
    typeof path === "string" &&
    (path === "" || path.startsWith("/")) &&
    Object.keys(value).every((key) => key === "$from" || key === "path");
  return wellFormed ? { from, path } : { from: [], path: "" };
}

export function referencesIn(args: JsonObject): Reference[] {
  const found: Reference[] = [];
  const keys: (string | number)[] = [];
  const visit = (value: Json): void => {
    if (typeof value !== "object" || value === null) return;
    if (isReference(value)) {
      found.push({ at: toPointer(keys), ...readReference(value) });
      return;
    }
    for (const [key, item] of Object.entries(value)) {
      keys.push(key);
      visit(item as Json);
      keys.pop();
    }
  };
  visit(args);
  return found;
}

export function sourcesOf(args: JsonObject): string[] {
  return referencesIn(args).flatMap((reference) => reference.from);
}
