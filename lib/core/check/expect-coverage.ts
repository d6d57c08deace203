import { isJsonObject, type Json, type JsonObject } from "../json";

const PINS_THE_VALUE = ["const", "enum", "pattern", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"];
const GIVES_THE_SHAPE = ["type", "items", "minItems", "maxItems", "minLength", "maxLength", "maxProperties"];

/** Whether the schema says what may stand at this place. An output that fits it may then be empty there. */
export function describesPlace(schema: JsonObject, path: string): boolean {
  return hasKeyword(schema, path, [...GIVES_THE_SHAPE, ...PINS_THE_VALUE]);
}

/** Whether the schema names the values that may stand at this place. `{type: "string"}` does not excuse a login page. */
export function pinsValue(schema: JsonObject, path: string): boolean {
  return hasKeyword(schema, path, PINS_THE_VALUE);
}

function hasKeyword(root: JsonObject, path: string, keywords: readonly string[]): boolean {
  let schemas = withBranches([root], root);
  for (const key of keysOf(path)) {
    schemas = withBranches(
      schemas.map((schema) => schemaOfMember(schema, key)),
      root,
    );
  }
  return schemas.some((schema) => keywords.some((keyword) => Object.hasOwn(schema, keyword)));
}

function keysOf(pointer: string): string[] {
  return pointer
    .split("/")
    .slice(1)
    .map((token) => token.replaceAll("~1", "/").replaceAll("~0", "~"));
}

function schemaOfMember(schema: JsonObject, key: string): Json | undefined {
  const named = member(schema.properties, key) ?? member(schema.prefixItems ?? schema.items, key);
  return named ?? (/^\d+$/.test(key) ? schema.items : undefined) ?? schema.additionalProperties;
}

function member(value: Json | undefined, key: string): Json | undefined {
  if (Array.isArray(value)) return value[Number(key)];
  return isJsonObject(value) && Object.hasOwn(value, key) && isJsonObject(value[key]) ? value[key] : undefined;
}

/** The schemas with all that they combine or refer to. */
function withBranches(schemas: readonly (Json | undefined)[], root: JsonObject): JsonObject[] {
  const found = new Set(schemas.filter(isJsonObject));
  for (const { allOf, anyOf, oneOf, $ref } of found) {
    const local = typeof $ref === "string" && $ref.startsWith("#");
    const target = local ? keysOf($ref).reduce<Json | undefined>(member, root) : undefined;
    for (const branch of [allOf, anyOf, oneOf, target].flat()) if (isJsonObject(branch)) found.add(branch);
  }
  return [...found];
}
