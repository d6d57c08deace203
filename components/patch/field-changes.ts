import { isJsonObject, sameJson, type Json, type JsonObject } from "@/lib/core/json";
import type { StepDefinition } from "@/lib/core/plan/step";

export interface FieldChange {
  path: string[];
  /** Undefined where the field is absent. */
  before: Json | undefined;
  after: Json | undefined;
}

/** The fields that differ between two definitions of a step, down to the innermost. A reference counts as one field. */
export function fieldChanges(before: StepDefinition, after: StepDefinition): FieldChange[] {
  return changesAt([], before as JsonObject, after as JsonObject);
}

function changesAt(path: string[], before: Json | undefined, after: Json | undefined): FieldChange[] {
  if (before !== undefined && after !== undefined && sameJson(before, after)) return [];
  if (!isRecord(before) || !isRecord(after)) return before === after ? [] : [{ path, before, after }];
  const [old, next] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
  return [...new Set([...old.keys(), ...next.keys()])].flatMap((key) =>
    changesAt([...path, key], old.get(key), next.get(key)),
  );
}

function isRecord(value: Json | undefined): value is JsonObject {
  return isJsonObject(value) && !("$from" in value);
}
