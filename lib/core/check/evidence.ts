import { atPointer, nestsDeeperThan, stringifyJson, type Json } from "../json";
import type { Evidence } from "./report";

const LONGEST_QUOTE = 200;
/** Writing JSON recurses, so a deeper value has no text to quote. */
const DEEPEST_WRITTEN = 500;

/** The text in which a quotation from this value must be found. */
export function textOf(value: Json): string {
  if (typeof value === "string") return value;
  return nestsDeeperThan(value, DEEPEST_WRITTEN) ? "" : stringifyJson(value);
}

export function isInOutput(output: Json, { path, quote }: Pick<Evidence, "path" | "quote">): boolean {
  const value = path === "" || path.startsWith("/") ? atPointer(output, path) : undefined;
  if (value === undefined) return false;
  const text = textOf(value);
  return quote.trim() === "" ? text.trim() === "" && text.includes(quote) : text.includes(quote);
}

/** Evidence from the value at `path`, quoting the first of `wanted` that is there, or else the value's opening. */
export function evidenceAt(output: Json, path: string, wanted: readonly string[], note: string): Evidence {
  const text = textOf(atPointer(output, path) ?? null);
  const candidates = wanted.map((candidate) => opening(candidate.trim())).filter(Boolean);
  const quote = candidates.find((candidate) => text.includes(candidate)) ?? asEscapedIn(text, candidates[0] ?? "");
  return { path, quote: quote ?? opening(text.trim()), note };
}

/** Text read out of an embedded document stands escaped in the output. Its stretches with no escape show where. */
function asEscapedIn(text: string, wanted: string): string | undefined {
  const stretches = wanted.split(/[^ -~]|["'\\]/).filter((stretch) => stretch.trim() !== "");
  const longest = stretches.reduce((best, stretch) => (stretch.length > best.length ? stretch : best), "");
  const anchor = longest === "" ? -1 : text.indexOf(longest);
  if (anchor === -1) return undefined;
  const [first = longest, last = longest] = [stretches[0], stretches.at(-1)];
  const before = text.lastIndexOf(first, anchor);
  const after = text.indexOf(last, anchor);
  const reach = 2 * wanted.length;
  const start = before !== -1 && anchor - before < reach ? before : anchor;
  const end = Math.max(anchor + longest.length, after !== -1 && after - anchor < reach ? after + last.length : 0);
  return text.slice(start, end).trim();
}

function opening(text: string): string {
  return text.length <= LONGEST_QUOTE ? text : text.slice(0, LONGEST_QUOTE).replace(/[\ud800-\udbff]$/, "");
}
