import QuickLRU from "quick-lru";
import { RE2JS } from "re2js";
import { atPointer, sameJson, type Json } from "../json";
import { mismatches } from "../plan/json-schema";
import { textOf } from "./evidence";
import type { FailureMode } from "./failure-mode";

const compiled = new QuickLRU<string, RE2JS>({ maxSize: 500 });

/** The text that made a user's own failure mode match, or undefined if it does not. */
export function matchOf({ match }: FailureMode, output: Json): string | undefined {
  const value = atPointer(output, match.path ?? "");
  if (value === undefined) return undefined;
  if (match.equals !== undefined && !sameJson(value, match.equals)) return undefined;
  if (match.schema && mismatches(match.schema, value).length > 0) return undefined;
  const text = textOf(value);
  const found = [
    match.contains === undefined ? text : findText(match.contains, text),
    match.pattern === undefined ? text : findPattern(match.pattern, text),
  ];
  return found.includes(undefined) ? undefined : found[match.pattern === undefined ? 0 : 1];
}

function findText(wanted: string, text: string): string | undefined {
  return new RegExp(wanted.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "i").exec(text)?.[0];
}

function findPattern(pattern: string, text: string): string | undefined {
  const expression = compiled.get(pattern) ?? RE2JS.compile(pattern);
  compiled.set(pattern, expression);
  if (!expression.test(text)) return undefined;
  const matcher = expression.matcher(text);
  return matcher.find() ? (matcher.group() ?? "") : undefined;
}
