import { isExactNumber, isJsonObject, nestsDeeperThan, parseJson, type Json } from "../json";
import { quoted, type Phrase } from "./phrase";
import type { Shape } from "./schema-shape";
import { cite, Unclear } from "./unclear";

const DEEPEST = 50;
const TRUTH = new Map([
  ...["true", "yes", "on"].map((word) => [word, true] as const),
  ...["false", "no", "off"].map((word) => [word, false] as const),
]);
// Among several words, these are more likely to describe a value, or to go on with the sentence, than to be part of it.
const PROSE =
  /(?:^| )(?:the|an?|and|but|so|as|in|on|for|of|to|from|with|than|instead|same|whatever|what|its?|his|her|their|this|that|then|now|too|again|everywhere)(?: |$)|,/i;

const NOUNS: Record<string, string> = {
  number: "a number, in plain digits",
  boolean: "true or false",
  array: "a JSON list",
  object: "a JSON object",
  null: "null",
};

/** The value that the words give, of the type that the schema asks for or, if it is silent, that the old value has. */
export function readValue(name: string, phrase: Phrase, shape: Shape, old: Json | undefined): Json {
  const { content } = phrase;
  if (phrase.isEmpty) throw new Unclear(`No value is given for ${cite(name)}.`);
  const allowed = shape.allowedValues.filter((value) => typeof value === "string");
  const alike = allowed.includes(content)
    ? [content]
    : allowed.filter((value) => value.toLowerCase() === content.toLowerCase());
  if (alike[0] !== undefined && alike.length === 1) return alike[0];

  const declared = [...shape.types, ...shape.allowedValues.map(typeOf)].map((type) =>
    type.replace("integer", "number"),
  );
  const oldType = old === undefined || old === null ? undefined : typeOf(old);
  const types = declared.length > 0 ? declared : oldType === undefined ? [] : [oldType];
  const takes = (type: string): boolean => types.length === 0 || types.includes(type);

  const json = asJson(/^(?:true|false|null)$/i.test(content) ? content.toLowerCase() : content);
  if (json !== undefined && !phrase.isQuoted && (json === null || (isJsonObject(json) && "$from" in json))) return json;
  const prefersText = takes("string") && (phrase.isQuoted || oldType === "string");
  if (json !== undefined && typeof json !== "string" && takes(typeOf(json)) && !prefersText) return json;
  const truth = TRUTH.get(content.toLowerCase());
  if (truth !== undefined && types.includes("boolean") && !prefersText) return truth;

  if (!takes("string") || (types.length === 0 && !phrase.isQuoted && /^[[{]/.test(content))) {
    const wanted = [...new Set(types.map((type) => NOUNS[type] ?? type))].join(" or ") || "JSON";
    throw new Unclear(`${cite(name)} takes ${wanted}, and ${cite(content)} is not that.`);
  }
  if (!phrase.isQuoted && content.includes(" ") && phrase.find(PROSE) !== undefined) {
    throw new Unclear(
      `If all of ${cite(content)} is the value of ${cite(name)}, put it in quotes: ${cite(quoted(content))}.`,
    );
  }
  return content;
}

function asJson(text: string): Json | undefined {
  try {
    const value = parseJson(text);
    return nestsDeeperThan(value, DEEPEST) ? undefined : value;
  } catch {
    return undefined;
  }
}

function typeOf(value: Json): string {
  if (isExactNumber(value)) return "number";
  return value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
}
