import { isJsonObject, parseJson, type Json, type JsonObject } from "../json";
import { asText, objectOf, objectsOf } from "./values";

/** OTLP's list of keys and typed values, as a plain object. Some exporters write the plain object already. */
export function readAttributes(attributes: Json | undefined): JsonObject {
  if (isJsonObject(attributes)) return attributes;
  return Object.fromEntries(objectsOf(attributes).map(({ key, value }) => [asText(key), readAnyValue(value)]));
}

function readAnyValue(value: Json | undefined): Json {
  if (!isJsonObject(value)) return value ?? null;
  const [type = "", content = null] = Object.entries(value).find(([, item]) => item !== null) ?? [];
  if (type.startsWith("kvlist")) return readAttributes(objectOf(content).values);
  if (type.startsWith("array")) return objectsOf(objectOf(content).values).map(readAnyValue);
  // Protobuf's JSON writes 64-bit integers as strings.
  const isInteger = type.startsWith("int") && typeof content === "string" && /^-?(0|[1-9]\d*)$/.test(content);
  return isInteger ? parseJson(content) : content;
}

/** The list that was flattened into keys such as `PREFIX.0.role`. Each item keeps the rest of its keys as they are. */
export function listAt(attributes: JsonObject, prefix: string): JsonObject[] {
  const items = new Map<number, [string, Json][]>();
  for (const [key, value] of Object.entries(attributes)) {
    const [, index, rest] = (key.startsWith(prefix) && /^\.(\d+)\.(.+)/.exec(key.slice(prefix.length))) || [];
    if (rest === undefined) continue;
    const entries = items.get(Number(index)) ?? [];
    entries.push([rest, value]);
    items.set(Number(index), entries);
  }
  return [...items].sort(([left], [right]) => left - right).map(([, entries]) => Object.fromEntries(entries));
}
