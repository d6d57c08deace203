import { isJsonObject, type Json, type JsonObject } from "../../core/json";
import { maskJson } from "../../core/mask";
import { clip } from "../../core/text";

/** How every mark of a cut begins. */
export const CUT = "[cut:";

const LEAST_ROOM = 48;
const MARK_ROOM = 32;

export function cutMark(amount: number, noun: string): string {
  return `${CUT} ${amount} more ${noun}]`;
}

/** The value for a prompt, in about `room` characters. It is masked first, since half a secret has no known shape. */
export function excerpt(value: Json, room: number): Json {
  return cut(maskJson(value), room);
}

/** The first items of a list, and a mark for the others. */
export function firstOf<T>(items: readonly T[], most: number, noun: string): (T | string)[] {
  return items.length > most ? [...items.slice(0, most), cutMark(items.length - most, noun)] : [...items];
}

/** About the length of the value as JSON. Counting stops once it is past `limit`. */
export function sizeOf(value: Json | undefined, limit = Infinity): number {
  if (typeof value === "string") return value.length > limit ? value.length : JSON.stringify(value).length;
  if (!Array.isArray(value) && !isJsonObject(value)) return String(value).length;
  let size = 2;
  for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) {
    if (size > limit) break;
    size += sizeOf((value as JsonObject)[key], limit - size) + (typeof key === "string" ? key.length + 4 : 1);
  }
  return size;
}

function cut(value: Json, given: number): Json {
  const room = Math.max(Math.floor(given), LEAST_ROOM);
  if (sizeOf(value, room) <= room) return value;
  if (Array.isArray(value))
    return given < LEAST_ROOM ? [cutMark(value.length, "items")] : cutList(value, room - MARK_ROOM);
  if (isJsonObject(value)) return cutObject(value, given - MARK_ROOM);
  const text = String(value);
  // Escapes make a text longer in JSON, up to six times.
  const stretch = JSON.stringify(text.slice(0, room)).length / Math.min(text.length, room);
  const kept = clip(text, Math.floor(room / stretch)).replace(/…$/, "");
  return kept === text ? value : `${kept} ${cutMark(text.length - kept.length, "characters")}`;
}

/** Whole items as long as they fit, since one whole item says more than many stumps. */
function cutList(items: Json[], room: number): Json[] {
  const kept: Json[] = [];
  for (const item of items) {
    const size = sizeOf(item, room) + 1;
    if (size > room && kept.length > 0) break;
    kept.push(cut(item, room - 2));
    room -= size;
  }
  return kept.length < items.length ? [...kept, cutMark(items.length - kept.length, "items")] : kept;
}

/** Small fields stay whole, and the large ones share what is left. */
function cutObject(object: JsonObject, room: number): JsonObject {
  const keys = Object.keys(object);
  const candidates = keys.slice(0, Math.max(0, room / 8));
  const bySize = candidates
    .map((key) => ({ key, size: key.length + sizeOf(object[key], room) }))
    .sort((left, right) => left.size - right.size);
  const kept = new Map<string, Json>();
  for (const { key } of bySize) {
    if (room < key.length) break;
    const item = cut(object[key] ?? null, room / (bySize.length - kept.size) - key.length);
    kept.set(key, item);
    room -= key.length + 4 + sizeOf(item);
  }
  const entries = candidates.filter((key) => kept.has(key)).map((key) => [key, kept.get(key) ?? null]);
  if (kept.size < keys.length) entries.push([cutMark(keys.length - kept.size, "fields"), null]);
  return Object.fromEntries(entries) as JsonObject;
}

/** Leaves out the fields that say nothing, to save tokens. An `output` that is an empty list says something. */
export function withoutBlanks(fields: Record<string, unknown>): JsonObject {
  const says = ([key, value]: [string, unknown]): boolean =>
    value !== undefined && (key === "output" || (value !== null && !(Array.isArray(value) && value.length === 0)));
  return Object.fromEntries(Object.entries(fields).filter(says)) as JsonObject;
}

export function isCutMark(value: Json | undefined): boolean {
  return typeof value === "string" && value.startsWith(CUT);
}

/** The first item always fits. */
export function takeWhileFitting<T>(items: T[], room: number, viewOf: (item: T, index: number) => Json): [T, Json][] {
  const taken: [T, Json][] = [];
  for (const [index, item] of items.entries()) {
    const view = viewOf(item, index);
    room -= sizeOf(view);
    if (room < 0 && index > 0) break;
    taken.push([item, view]);
  }
  return taken;
}
