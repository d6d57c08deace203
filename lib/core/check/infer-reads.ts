import { isJsonObject, type Json } from "../json";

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
/** Under such a key, even a short number or a word is an id. */
const ID_KEY = /(?:^|[_-])(?:ids?|ref|reference|sku)$|[a-z]I[dD]s?$/;
const PHRASE = /^[^\n"'{}[\]]{12,200}$/;

/**
 * For each call, the ids of the earlier calls whose output it seems to have used: those that returned a distinctive
 * value found in its arguments. A value belongs to the call that first returned it without having been given it.
 */
export function inferReads(calls: readonly Call[]): string[][] {
  const uses = calls.map((call) => ({ ...call, given: distinctiveValues(call.args) }));
  const wanted = new Set(uses.flatMap(({ given }) => [...given]));
  // Null: the value was in some call's arguments before any call returned it, so it came from elsewhere.
  const origins = new Map<string, string | null>();
  return uses.map(({ id, args, given, output }) => {
    const sources = new Set([...given].flatMap((value) => origins.get(value) ?? []));
    const claim = (origin: string | null) => (value: string) => {
      if (wanted.has(value) && !origins.has(value)) origins.set(value, origin);
    };
    eachValue(args, claim(null));
    eachValue(output ?? null, claim(id));
    return [...sources];
  });
}

function distinctiveValues(args: Json): Set<string> {
  const values = new Set<string>();
  eachValue(args, (value, key) => {
    if (ID_KEY.test(key.slice(-12)) || isDistinctive(value)) values.add(value);
  });
  return values;
}

/** Words, small or round numbers, dates and times turn up by chance. Ids, paths, addresses and phrases do not. */
function isDistinctive(value: string): boolean {
  if (/\d/.test(value)) return !COMMON_NUMBER.test(value);
  return value.length >= 8 && /[@/. ]/.test(value);
}

/** Visits every token and short phrase, with the key that it stands under. */
function eachValue(root: Json, visit: (value: string, key: string) => void): void {
  const queue: [string, Json][] = [["", root]];
  for (const [key, value] of queue) {
    if (Array.isArray(value)) for (const item of value) queue.push([key, item]);
    else if (isJsonObject(value)) for (const entry of Object.entries(value)) queue.push(entry);
    else if (value !== null && typeof value !== "boolean")
      for (const piece of piecesOf(String(value))) visit(piece, key);
  }
}

function* piecesOf(text: string): Generator<string> {
  for (const piece of text.split('"')) if (piece.includes(" ") && PHRASE.test(piece)) yield piece.trim();
  for (const [match] of text.replace(ESCAPED_SPACE, " ").matchAll(TOKEN)) {
    let end = match.length;
    while (".:/-".includes(match.charAt(end - 1))) end--;
    yield match.slice(0, end);
  }
}
