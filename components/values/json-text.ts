import { stringifyJson, type Json } from "@/lib/core/json";

const LONGEST_LINE = 60;

/** JSON on one line if it is short, and indented if not. */
export function jsonText(value: Json): string {
  const flat = stringifyJson(value);
  return flat.length <= LONGEST_LINE ? flat : stringifyJson(value, 2);
}
