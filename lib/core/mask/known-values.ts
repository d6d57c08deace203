import { isJsonObject, type Json } from "../json";
import { MASK } from "../mask";
import { searchable } from "../text";

/** A shorter value would be found all over ordinary text. */
const SHORTEST = 6;
/** How a report and a prompt mark the place where they cut a text. */
const CUT = /…| \[cut:/y;

export interface Hidden {
  keys: string[];
  value: Json;
}

/** The places where `masked` differs from `value`, each with what stands there in truth. */
export function hiddenIn(value: Json, masked: Json | undefined, keys: string[] = []): Hidden[] {
  if (value === masked) return [];
  const [parts, maskedParts] = [partsOf(value), partsOf(masked)];
  const alike =
    parts && parts.length === maskedParts?.length && parts.every(([key], at) => key === maskedParts[at]?.[0]);
  if (!alike) return [{ keys, value }];
  return parts.flatMap(([key, part], index) => hiddenIn(part, maskedParts[index]?.[1], [...keys, key]));
}

/** The texts that were masked whole, and are long enough to be told apart elsewhere. */
export function secretsIn(value: Json, masked: Json | undefined): string[] {
  if (typeof value === "string") return masked === MASK && value !== MASK && value.length >= SHORTEST ? [value] : [];
  if (value === masked) return [];
  const maskedParts = partsOf(masked);
  return partsOf(value)?.flatMap(([, part], index) => secretsIn(part, maskedParts?.[index]?.[1])) ?? [];
}

function partsOf(value: Json | undefined): [string, Json][] | undefined {
  return Array.isArray(value) || isJsonObject(value) ? Object.entries(value) : undefined;
}

/** Masks these secrets wherever a text repeats one: as it is, escaped as JSON, or up to a cut. */
export function valueMasker(secrets: readonly string[]): (text: string) => string {
  if (secrets.length === 0) return (text) => text;
  const byStart = new Map<string, string[]>();
  for (const form of new Set(secrets.flatMap((secret) => [secret, searchable(secret)]))) {
    const start = form.slice(0, SHORTEST);
    byStart.set(start, [...(byStart.get(start) ?? []), form]);
  }
  const starts = new RegExp(
    [...byStart.keys()].map((start) => start.replaceAll(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|"),
    "g",
  );
  return (text) => {
    let masked = "";
    let done = 0;
    for (let found; (found = starts.exec(text));) {
      const { index } = found;
      const length = Math.max(0, ...(byStart.get(found[0]) ?? []).map((form) => lengthAt(text, index, form)));
      starts.lastIndex = index + (length || 1);
      if (length === 0) continue;
      masked += text.slice(done, index) + MASK;
      done = index + length;
    }
    return masked + text.slice(done);
  };
}

function lengthAt(text: string, index: number, secret: string): number {
  let length = SHORTEST;
  while (length < secret.length && text[index + length] === secret[length]) length++;
  CUT.lastIndex = index + length;
  return length === secret.length || CUT.test(text) ? length : 0;
}
