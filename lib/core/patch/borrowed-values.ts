import { isJsonObject, stableJson, type Json } from "../json";

/** A shorter value turns up in texts by chance. */
export const SHORTEST_QUOTE = 3;

/** Whether `value` is, holds or quotes something that is in `theirs` and not in `ours`. */
export function borrows(value: unknown, theirs: unknown, ours: unknown): boolean {
  const own = new Set(scalarsOf(ours).map(textOf));
  const foreign = scalarsOf(theirs)
    .map(textOf)
    .filter((text) => text.length >= SHORTEST_QUOTE && !own.has(text));
  return scalarsOf(value)
    .filter((scalar) => !own.has(textOf(scalar)))
    .some((scalar) =>
      typeof scalar === "string" ? foreign.some((text) => scalar.includes(text)) : foreign.includes(textOf(scalar)),
    );
}

/** Whether `after` is an edit of a list or a text, `before`, that cannot stand in place of `ours`. */
export function isEditOfAnother(before: Json, after: Json, ours: Json | undefined): boolean {
  if (stableJson(before) === stableJson(ours)) return false;
  if (Array.isArray(before)) {
    // What both lists have counts too, since the edited list would drop the items that only ours has.
    const kept = new Set(scalarsOf(after).map(textOf));
    return scalarsOf(before).some((scalar) => kept.has(textOf(scalar)));
  }
  const [kept, own] = [new Set(wordsOf(after)), new Set(wordsOf(ours))];
  return wordsOf(before).some((word) => kept.has(word) && !own.has(word));
}

function wordsOf(value: unknown): string[] {
  return scalarsOf(value).flatMap((scalar) =>
    typeof scalar === "string" ? (scalar.match(/[\p{L}\p{N}]+/gu) ?? []) : textOf(scalar),
  );
}

/** The texts and numbers. A reference to another step's output is no value. */
function scalarsOf(value: unknown): unknown[] {
  if (Array.isArray(value)) return value.flatMap(scalarsOf);
  if (isJsonObject(value)) return Object.hasOwn(value, "$from") ? [] : Object.values(value).flatMap(scalarsOf);
  return value === undefined || value === null || typeof value === "boolean" ? [] : [value];
}

function textOf(scalar: unknown): string {
  return typeof scalar === "string" ? scalar : stableJson(scalar);
}
