import { isExactNumber, type Json } from "../json";

export interface Call {
  id: string;
  args: Json;
  output: Json | undefined;
}

/** A run of the characters that ids, paths, addresses and amounts are made of. */
const TOKEN = /[\p{L}\p{N}][\p{L}\p{N}_\-.@/:+~%]{3,300}/gu;
/** In a document inside a string, these escapes would otherwise stick to the next token. */
const ESCAPED_SPACE = /\\[nrt]/g;
const COMMON_NUMBER = /^(?:\d{1,4}|\d{1,3}0+|\d{1,2}\.\d{1,2}|\d{4}-\d\d-\d\d|\d\d?:\d\d(?::\d\d)?)$/;
const PHRASE = /^[^\n"'{}[\]]{12,200}$/;

/**
 * For each call, the ids of the earlier calls whose output it seems to have used: those that returned a distinctive
 * value found in its arguments. A value belongs to the call that first returned it without having been given it.
 */
export function inferReads(calls: readonly Call[]): string[][] {
  const used = calls.map(({ args }) => distinctiveValues(args));
  const wanted = new Set(used.flatMap((values) => [...values]));
  // Null: the value was in some call's arguments before any call returned it, so it came from elsewhere.
  const origins = new Map<string, number | null>();
  return calls.map(({ output }, index) => {
    const sources = new Set<number>();
    for (const value of used[index]!) {
      const origin = origins.get(value);
      if (origin === undefined) origins.set(value, null);
      else if (origin !== null) sources.add(origin);
    }
    for (const value of distinctiveValues(output ?? null)) {
      if (wanted.has(value) && !origins.has(value)) origins.set(value, index);
    }
    return [...sources].sort((a, b) => a - b).map((source) => calls[source]!.id);
  });
}

function distinctiveValues(root: Json): Set<string> {
  const values = new Set<string>();
  const pending = [root];
  for (let value = pending.pop(); value !== undefined; value = pending.pop()) {
    if (typeof value === "string") addText(value, values);
    else if (typeof value === "number" || isExactNumber(value)) addText(value.toString(), values);
    else if (typeof value === "object" && value !== null) for (const item of Object.values(value)) pending.push(item);
  }
  return values;
}

function addText(text: string, values: Set<string>): void {
  for (const piece of text.includes('"') ? text.split('"') : [text]) {
    if (piece.includes(" ") && PHRASE.test(piece)) values.add(piece.trim());
  }
  for (const [match] of text.replace(ESCAPED_SPACE, " ").matchAll(TOKEN)) {
    let end = match.length;
    while (".:/-".includes(match[end - 1]!)) end--;
    const token = match.slice(0, end);
    if (isDistinctive(token)) values.add(token);
  }
}

/** Words, small or round numbers, dates and times turn up by chance. Ids, paths and addresses do not. */
function isDistinctive(token: string): boolean {
  if (/\d/.test(token)) return token.length >= 4 && !COMMON_NUMBER.test(token);
  return token.length >= 8 && /[@/.]/.test(token);
}
