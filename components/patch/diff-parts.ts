import { diffLines, diffWordsWithSpace } from "diff";
import type { Json } from "@/lib/core/json";
import { jsonText } from "../values/json-text";

const MOST_EDITS = 400;
const CONTEXT_LINES = 3;
/** A shorter text is read at a glance, and a longer one is shown a piece at a time. */
const MARKED_LENGTHS = { from: 40, to: 10_000 };
/** Marks would cut such text into pieces, which a browser then lays out in the wrong order. */
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;

export interface Words {
  text: string;
  changed: boolean;
}

/** Whole lines. Those that are `folded` are unchanged, and far from any change. */
export interface Part {
  kind: "added" | "removed" | "same" | "folded";
  text: string;
  /** The same text, with what differs from the other side marked. */
  words?: Words[];
}

export function partsOf(before: Json | undefined, after: Json | undefined): Part[] {
  const [old, next] = [textOf(before), textOf(after)];
  // Values that share too little are shown whole, one above the other.
  const lines = (old === next ? undefined : diffLines(old, next, { maxEditLength: MOST_EDITS })) ?? [
    { value: old, removed: true, added: false },
    { value: next, removed: false, added: true },
  ];
  const parts = lines
    .filter(({ value }) => value !== "")
    .map(({ value, added, removed }): Part => {
      return { kind: added ? "added" : removed ? "removed" : "same", text: value.replace(/\n$/, "") };
    });
  return parts.flatMap((part, index) => {
    const [earlier, later] = [parts[index - 1], parts[index + 1]];
    if (part.kind === "same") return folded(part, earlier ? CONTEXT_LINES : 0, later ? CONTEXT_LINES : 0);
    if (part.kind === "removed" && later?.kind === "added") return { ...part, words: wordsOf(part, part, later) };
    if (part.kind === "added" && earlier?.kind === "removed") return { ...part, words: wordsOf(part, earlier, part) };
    return part;
  });
}

function textOf(value: Json | undefined): string {
  if (value === undefined) return "";
  return typeof value === "string" ? `"${value}"` : jsonText(value);
}

function folded(part: Part, head: number, tail: number): Part[] {
  const lines = part.text.split("\n");
  const end = lines.length - tail;
  if (end - head <= CONTEXT_LINES) return [part];
  const piece = (kind: Part["kind"], own: string[]): Part[] => (own.length > 0 ? [{ kind, text: own.join("\n") }] : []);
  return [
    ...piece("same", lines.slice(0, head)),
    ...piece("folded", lines.slice(head, end)),
    ...piece("same", lines.slice(end)),
  ];
}

function wordsOf(side: Part, removed: Part, added: Part): Words[] | undefined {
  const length = Math.max(removed.text.length, added.text.length);
  if (length < MARKED_LENGTHS.from || length > MARKED_LENGTHS.to) return undefined;
  if (RIGHT_TO_LEFT.test(removed.text + added.text)) return undefined;
  return diffWordsWithSpace(removed.text, added.text, { maxEditLength: 40 })
    ?.filter((change) => !(side === removed ? change.added : change.removed))
    .map((change) => ({ text: change.value, changed: change.added || change.removed }));
}
