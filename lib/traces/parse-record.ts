import { parse } from "lossless-json";
import { parseJson, type Json } from "../core/json";
import { clip } from "../core/text";
import type { RawRecord } from "./split-records";

/** `problem` goes on from "The record". */
export type Parsed = { value: Json } | { problem: string; code?: "too_deep" };

const utf8 = new TextDecoder("utf-8", { fatal: true });

// Python's `json` writes NaN and Infinity, which JSON lacks. They are read as strings.
const MAY_BE_NON_FINITE = /[:,[]\s*(NaN|-?Infinity)\s*[,\]}]/;
const STRING_OR_NON_FINITE = /"[^"\\]*(?:\\[^][^"\\]*)*"?|NaN|-?Infinity/g;

export function parseRecord({ bytes, line, depth, isClosed }: RawRecord, maxDepth: number): Parsed {
  if (depth > maxDepth)
    return { code: "too_deep", problem: `nests ${depth} levels deep, and the limit is ${maxDepth}` };
  let text: string;
  try {
    text = utf8.decode(bytes);
  } catch (error) {
    if (!(error instanceof TypeError)) return { problem: `is too long to read (${bytes.length} bytes)` };
    return { problem: isClosed ? "is not UTF-8 text" : "is cut off, or is not UTF-8 text" };
  }
  try {
    if (MAY_BE_NON_FINITE.test(text)) text = text.replace(STRING_OR_NON_FINITE, quoted);
    return { value: parseJson(text) };
  } catch {
    return { problem: `is ${isClosed ? "not valid JSON" : "cut off or not valid JSON"}${faultIn(text, line)}` };
  }
}

function quoted(token: string): string {
  return token.startsWith('"') ? token : `"${token}"`;
}

/** `JSON.parse` does not always say where it stopped. This parser does. */
function faultIn(text: string, firstLine: number): string {
  try {
    parse(text, null, { onDuplicateKey: () => undefined });
    return "";
  } catch (error) {
    const [, cause = "", position] = /^(.*) at position (\d+)$/s.exec((error as Error).message) ?? [];
    if (position === undefined) return "";
    const linesBefore = text.slice(0, Number(position)).trimEnd().split("\n").length - 1;
    return `: ${clip(cause, 200)}${linesBefore > 0 ? `, near line ${firstLine + linesBefore}` : ""}`;
  }
}
