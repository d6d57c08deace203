import { atPointer, stringifyJson, type Json } from "../json";
import type { Evidence } from "./report";

const LONGEST_QUOTE = 200;

/** The text in which a quotation from this value must be found. */
export function textOf(value: Json): string {
  return typeof value === "string" ? value : stringifyJson(value);
}

export function isInOutput(output: Json, { path, quote }: Pick<Evidence, "path" | "quote">): boolean {
  const value = path === "" || path.startsWith("/") ? atPointer(output, path) : undefined;
  if (value === undefined) return false;
  const text = textOf(value);
  return quote.trim() === "" ? text.trim() === "" && text.includes(quote) : text.includes(quote);
}

/**
 * Evidence from the value at `path`, quoting the first of `wanted` that is there. Text read out of an embedded
 * document stands escaped in the output, so its longest stretch with no escape is the next best.
 */
export function evidenceAt(output: Json, path: string, wanted: readonly string[], note: string): Evidence {
  const text = textOf(atPointer(output, path) ?? null);
  const whole = wanted.map((candidate) => opening(candidate.trim()));
  const stretches = whole.flatMap((candidate) => candidate.split(/[^ -~]|["'\\]/)).map((stretch) => stretch.trim());
  const candidates = [...whole, ...stretches.sort((a, b) => b.length - a.length).slice(0, 3)];
  const quote = candidates.find((candidate) => candidate !== "" && text.includes(candidate));
  return { path, quote: quote ?? opening(text.trim()), note };
}

function opening(text: string): string {
  return text.length <= LONGEST_QUOTE ? text : text.slice(0, LONGEST_QUOTE).replace(/[\ud800-\udbff]$/, "");
}
