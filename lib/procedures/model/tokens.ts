import { stringifyJson, type JsonObject } from "../../core/json";

// As the tokenizers of small models split text: each digit apart, and other scripts into parts of characters.
const TOKEN = /[A-Z]?[a-z]{1,6}|[A-Z]{1,2}|[!-/:-@[-`{-~]{1,3}|\S/g;
const OTHER_SCRIPT = /[\u0800-\uffff]/g;
const MOST_PASSES = 4;

/** The view with less room, if it needs that to stay within so many tokens. Ids and numbers take thrice those of prose. */
export function withinTokens(most: number, room: number, viewIn: (room: number) => JsonObject): JsonObject {
  for (let pass = 1; ; pass++) {
    const view = viewIn(room);
    const text = stringifyJson(view);
    const tokens = (text.match(TOKEN)?.length ?? 0) + (text.match(OTHER_SCRIPT)?.length ?? 0);
    if (tokens <= most || pass === MOST_PASSES) return view;
    room *= (0.95 * most) / tokens;
  }
}
