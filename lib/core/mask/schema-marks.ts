import { atPointer, isJsonObject, type Json, type JsonObject } from "../json";

/** Bounds the work on a schema whose references form long chains. */
const MOST_FOLLOWED = 200;

/** Whether a part of a JSON Schema says that its value is a secret, or a list or map of them. */
export function isMarked(root: JsonObject, schema: Json = root): boolean {
  const reached = new Set([schema]);
  for (const each of reached) {
    if (!isJsonObject(each)) continue;
    if (each.writeOnly === true || each.format === "password") return true;
    const { $ref, items, additionalProperties, anyOf, allOf, oneOf } = each;
    const target = typeof $ref === "string" && $ref.startsWith("#") ? atPointer(root, $ref.slice(1)) : undefined;
    for (const part of [target, items, additionalProperties, anyOf, allOf, oneOf]) {
      for (const one of Array.isArray(part) ? part : [part]) {
        if (reached.size >= MOST_FOLLOWED) break;
        if (one) reached.add(one);
      }
    }
  }
  return false;
}

/** The names of the properties that a schema marks as secret, at any depth. */
export function markedNames(root: JsonObject, value: Json = root): string[] {
  if (!Array.isArray(value) && !isJsonObject(value)) return [];
  const properties = isJsonObject(value) && isJsonObject(value.properties) ? Object.entries(value.properties) : [];
  return [
    ...properties.filter(([, schema]) => isMarked(root, schema)).map(([name]) => name),
    ...Object.values(value).flatMap((part) => markedNames(root, part)),
  ];
}
