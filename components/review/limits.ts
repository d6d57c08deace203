import { isExactNumber, isJsonObject, parseJson, stringifyJson, type Json, type JsonObject } from "@/lib/core/json";
import { holdsMask } from "@/lib/core/mask";

/** What a standing approval asks of one argument. */
export interface Limit {
  name: string;
  test: "exactly" | "at_most" | "any";
  /** As typed: plain text where the call has a string, and JSON otherwise. */
  text: string;
}

const LONGEST_VALUE = 300;
const NAMES_A_THING = /(^|_)(id|no|number|code|account)$|[a-z](Id|ID|Number)$/;
const TAKEN_NAMES = new Set(
  `args true false null in as break const continue else for function if import let loop package namespace return var
   void while bool bytes double dyn int list map null_type string type uint`.split(/\s+/),
);

export function isNumber(value: Json | undefined): boolean {
  return typeof value === "number" || isExactNumber(value);
}

/** Why the form cannot limit an argument with this value, or null. The server compares true values, not masks. */
export function whyNoLimit(value: Json): string | null {
  if (holdsMask(value)) return "this value is masked";
  return stringifyJson(value).length > LONGEST_VALUE ? "this value is too long to compare" : null;
}

/** The narrowest limits that are of use: no quantity above this call's, and all else the same. */
export function limitsOf(args: JsonObject): Limit[] {
  return Object.entries(args).map(([name, value]) => {
    if (whyNoLimit(value)) return { name, test: "any", text: "" };
    const test = isNumber(value) && !NAMES_A_THING.test(name) ? "at_most" : "exactly";
    return { name, test, text: typeof value === "string" ? value : stringifyJson(value) };
  });
}

export function readLimit({ name, text }: Limit, args: JsonObject): { value: Json } | { error: string } {
  if (typeof args[name] === "string") return { value: text };
  const error = isNumber(args[name]) ? "Enter a number." : 'Enter JSON, such as true, "text" or [1, 2].';
  try {
    const value = parseJson(text);
    return isNumber(args[name]) && !isNumber(value) ? { error } : { value };
  } catch {
    return { error };
  }
}

/** The limits in CEL, or null while one cannot be read. If `closed`, a call with any further argument is outside them. */
export function conditionOf(limits: Limit[], args: JsonObject, closed: boolean): string | null {
  const terms: string[] = [];
  for (const limit of limits) {
    if (limit.test === "any") continue;
    const reading = readLimit(limit, args);
    if ("error" in reading) return null;
    terms.push(`${variable(limit.name)} ${limit.test === "at_most" ? "<=" : "=="} ${literal(reading.value)}`);
  }
  if (closed) terms.push(`args.all(name, name in ${literal(Object.keys(args))})`);
  return terms.join(" && ");
}

function variable(name: string): string {
  return /^[a-z]\w*$/i.test(name) && !TAKEN_NAMES.has(name) ? name : `args[${literal(name)}]`;
}

function literal(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(literal).join(", ")}]`;
  if (isJsonObject(value)) {
    const members = Object.entries(value).map(([key, member]) => `${literal(key)}: ${literal(member)}`);
    return `{${members.join(", ")}}`;
  }
  const text = stringifyJson(value);
  // The condition is read in a plain box, which could not mark a character that hides or reorders text.
  if (typeof value === "string") return text.replace(/(?! )[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}]/gu, escaped);
  const tooLargeForInt = /^-?\d+$/.test(text) && BigInt.asIntN(64, BigInt(text)) !== BigInt(text);
  return tooLargeForInt ? `${text}.0` : text;
}

function escaped(character: string): string {
  const hex = (character.codePointAt(0) ?? 0).toString(16);
  return hex.length > 4 ? `\\U${hex.padStart(8, "0")}` : `\\u${hex.padStart(4, "0")}`;
}
