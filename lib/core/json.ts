import { isSafeNumber, LosslessNumber, parse, stringify } from "lossless-json";

/** A JSON value. A number that a double would round is a `LosslessNumber`, which keeps its digits. */
export type Json = null | boolean | number | string | LosslessNumber | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

// Only 16 or more digits, or a three-digit exponent, can be rounded. Other text takes the much faster native path.
const MAY_BE_ROUNDED = /(?:^|[\s:,[])-?(?:\d[\d.]{15}|\d[\d.]{0,14}[eE][+-]?\d{3})/;

export function parseJson<T = Json>(text: string): T {
  if (!MAY_BE_ROUNDED.test(text) || !mayRoundOutsideStrings(text)) return JSON.parse(text) as T;
  return parse(text, null, {
    parseNumber: (digits) => (isSafeNumber(digits) ? Number(digits) : new LosslessNumber(digits)),
    onDuplicateKey: ({ newValue }) => newValue,
  }) as T;
}

/** Digits in a string, such as an id or a timestamp, are never rounded. */
function mayRoundOutsideStrings(text: string): boolean {
  let from = 0;
  for (let at = text.indexOf('"'); at !== -1; at = text.indexOf('"', from)) {
    if (MAY_BE_ROUNDED.test(text.slice(from, at))) return true;
    do at += text[at] === "\\" ? 2 : 1;
    while (at < text.length && text[at] !== '"');
    from = at + 1;
  }
  return MAY_BE_ROUNDED.test(text.slice(from));
}

export function stringifyJson(value: unknown, indent?: number): string {
  const text = JSON.stringify(value, null, indent) ?? "null";
  // The native function is much faster, and gives an exact number away by writing out its fields.
  return text.includes('"isLosslessNumber"') ? (stringify(value, null, indent) ?? "null") : text;
}

export function isExactNumber(value: unknown): value is LosslessNumber {
  return value instanceof LosslessNumber;
}

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !isExactNumber(value);
}

/** One text for equal values, whatever their key order. Unlike RFC 8785, it keeps big integers and lone surrogates. */
export function stableJson(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(stableJson).join(",")}]`;
  if (isExactNumber(value)) return value.value;
  if (!isJsonObject(value)) return JSON.stringify(value) ?? "null";
  const keys = Object.keys(value).filter((key) => value[key] !== undefined);
  const members = keys.sort().map((key) => `${JSON.stringify(key)}:${stableJson(value[key])}`);
  return `{${members.join(",")}}`;
}

export function sameJson(left: unknown, right: unknown): boolean {
  return left === right || stableJson(left) === stableJson(right);
}

/** Rebuilds a value from the top down. Where `replace` returns a value, that stands in and is not entered. */
export function mapJson(value: Json, replace: (value: Json) => Json | undefined): Json {
  const replaced = replace(value);
  if (replaced !== undefined) return replaced;
  if (Array.isArray(value)) return value.map((item) => mapJson(item, replace));
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapJson(item, replace)]));
}

export function nestsDeeperThan(value: unknown, levels: number): boolean {
  if (!Array.isArray(value) && !isJsonObject(value)) return false;
  return levels === 0 || Object.values(value).some((item) => nestsDeeperThan(item, levels - 1));
}

/** RFC 6901: the pointer to a place given as keys. */
export function toPointer(keys: readonly PropertyKey[]): string {
  return keys.map((key) => `/${String(key).replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");
}

/** RFC 6901: the value at a pointer, or undefined if there is none. */
export function atPointer(value: Json, pointer: string): Json | undefined {
  let current: Json | undefined = value;
  for (const token of pointer.split("/").slice(1)) {
    const key = token.replaceAll("~1", "/").replaceAll("~0", "~");
    if (Array.isArray(current)) current = /^(0|[1-9]\d*)$/.test(key) ? current[Number(key)] : undefined;
    else current = isJsonObject(current) && Object.hasOwn(current, key) ? current[key] : undefined;
  }
  return current;
}
