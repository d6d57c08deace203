import type { Evidence } from "@/lib/core/check/report";
import { atPointer, stringifyJson, toPointer, type Json } from "@/lib/core/json";
import { searchable } from "@/lib/core/text";

export interface Stretch {
  text: string;
  marked: boolean;
}

type Span = [start: number, end: number];
type Place = Pick<Evidence, "path" | "quote">;

/** The output as it is shown, cut into the stretches that the evidence quotes and those between. */
export function markEvidence(output: Json, evidence: Place[]): Stretch[] {
  const isProse = typeof output === "string" && output.trim() !== "";
  const text = isProse ? output : stringifyJson(output, 2);
  const spans = evidence.flatMap((place): Span[] => {
    const span = isProse ? spanOf(text, place.quote) : spanInJson(output, place);
    return span ? [isProse ? span : indented(stringifyJson(output), text, span)] : [];
  });

  const stretches: Stretch[] = [];
  let at = 0;
  for (const [start, end] of spans.sort(([a], [b]) => a - b)) {
    if (start > at) stretches.push({ text: text.slice(at, start), marked: false });
    if (end > at) stretches.push({ text: text.slice(Math.max(at, start), end), marked: true });
    at = Math.max(at, end);
  }
  return at < text.length ? [...stretches, { text: text.slice(at), marked: false }] : stretches;
}

function spanOf(text: string, quote: string): Span | undefined {
  const start = text.indexOf(quote);
  return start === -1 ? undefined : [start, start + (quote.length || text.length)];
}

/** Where the quotation stands in the output's compact JSON. An empty one stands for the whole value at its path. */
function spanInJson(output: Json, { path, quote }: Place): Span | undefined {
  const value = atPointer(output, path);
  if (value === undefined) return undefined;
  const span = spanOf(stringifyJson(value), typeof value === "string" ? searchable(quote) : quote);
  const offset = offsetOf(output, path);
  return span && [offset + span[0], offset + span[1]];
}

function offsetOf(output: Json, path: string): number {
  let offset = 0;
  let parent = output;
  for (const token of path.split("/").slice(1)) {
    const isList = Array.isArray(parent);
    for (const [key, member] of Object.entries(parent as Record<string, Json>)) {
      // One for the bracket or the comma before it.
      offset += 1 + (isList ? 0 : `${stringifyJson(key)}:`.length);
      parent = member;
      if (toPointer([key]) === `/${token}`) break;
      offset += stringifyJson(member).length;
    }
  }
  return offset;
}

/** Indenting only adds white space, so the two texts can be walked side by side. */
function indented(compact: string, text: string, [start, end]: Span): Span {
  let first = 0;
  let at = 0;
  for (let index = 0; index < end; index++) {
    at = text.indexOf(compact.charAt(index), at) + 1;
    if (index === start) first = at - 1;
  }
  return [first, at];
}
