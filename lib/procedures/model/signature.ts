import { isJsonObject, stringifyJson, type Json, type JsonObject } from "../../core/json";
import { isSecretName } from "../../core/mask";
import { isMarked } from "../../core/mask/schema-marks";
import { clip } from "../../core/text";
import { wordsOf } from "../../core/sentence/words";

const DEEPEST = 6;
const LONGEST_NOTE = 200;
const LIMITS = ["format", "pattern", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"];
const EMPTY_WORDS = new Set(wordsOf("the a an of to be for in on is which that this used given"));

interface Options {
  notesBeyond?: string;
  isSecretField?: (name: string) => boolean;
}

/**
 * A JSON Schema as TypeScript would write it, which takes about half the tokens. With `notesBeyond`, each field has its
 * limits, and its description unless that only repeats those words and the field's name. Masking cannot tell a secret in
 * this text, so defaults are left out, and so are the values that a secret field lists.
 */
export function signatureOf(schema: JsonObject, { notesBeyond, isSecretField = isSecretName }: Options = {}): string {
  const known = new Set([...EMPTY_WORDS, ...wordsOf(notesBeyond ?? "")]);
  const definitions = new Map<string, Json>(
    [schema.$defs, schema.definitions].filter(isJsonObject).flatMap(Object.entries),
  );
  const secretDefinitions = new Set([...definitions.keys()].filter(isSecretField));

  function typeOf(node: Json | undefined, depth: number, inSecret = false): string {
    if (!isJsonObject(node) || depth > DEEPEST) return "any";
    const { $ref, anyOf, oneOf, allOf, type, items, properties, required } = node;
    const isSecret = inSecret || isMarked(schema, node);
    const inner = (child: Json | undefined, name = ""): string =>
      typeOf(child, depth + 1, isSecret || isSecretField(name));
    if (typeof $ref === "string") {
      const name = $ref.slice($ref.lastIndexOf("/") + 1);
      if (isSecret) secretDefinitions.add(name);
      return name;
    }
    const values = "const" in node ? [node.const] : node.enum;
    if (Array.isArray(values) && !isSecret) return values.map(literal).join("|");
    if (isJsonObject(properties)) {
      const needed = new Set(Array.isArray(required) ? required : []);
      const fields = Object.entries(properties).map(
        ([name, field]) => `${name}${needed.has(name) ? "" : "?"}: ${inner(field, name)}${noteOn(name, field)}`,
      );
      return `{${fields.join(", ")}}`;
    }
    const members = anyOf ?? oneOf;
    if (Array.isArray(members)) return members.map((member) => typeOf(member, depth + 0.5, isSecret)).join(" | ");
    if (Array.isArray(allOf)) return allOf.map((part) => inner(part)).join(" & ");
    if (isJsonObject(items)) return inner(items).replace(/^.*[|&].*$/s, "($&)") + "[]";
    return type === undefined ? "any" : [type].flat().join("|");
  }

  function noteOn(name: string, field: Json): string {
    if (notesBeyond === undefined || !isJsonObject(field)) return "";
    const description = typeof field.description === "string" ? field.description : "";
    const named = new Set(wordsOf(name));
    const saysMore = wordsOf(description).some((word) => !known.has(word) && !named.has(word));
    const limits = LIMITS.filter((limit) => limit in field).map((limit) => `${limit} ${literal(field[limit])}`);
    const notes = [...(saysMore ? [clip(description, LONGEST_NOTE)] : []), ...limits];
    return notes.length > 0 ? ` (${notes.join("; ")})` : "";
  }

  const whole = typeOf(schema, 0);
  const written = new Map([...definitions].map(([name, definition]) => [name, typeOf(definition, 0)]));
  // The set grows meanwhile, since what a secret definition refers to is secret too.
  for (const name of secretDefinitions) {
    if (written.has(name)) written.set(name, typeOf(definitions.get(name), 0, true));
  }
  return whole + [...written].map(([name, type]) => `; ${name} = ${type}`).join("");
}

/** Single quotes need no escape inside the JSON of a prompt. */
function literal(value: Json | undefined): string {
  return typeof value === "string" ? `'${value}'` : stringifyJson(value);
}
