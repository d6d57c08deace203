import { isJsonObject, type JsonObject } from "../json";
import type { Tool } from "../plan/tool";

/**
 * The arguments of a call to `from` that `to` takes too. One is left behind if the new schema forbids it, or if the
 * old schema lists it and the new one lists only others.
 */
export function carryArgs(args: JsonObject, from: Tool, to: Tool): JsonObject {
  const schema = to.input_schema;
  if (!schema || schema.additionalProperties || schema.patternProperties || Object.hasOwn(args, "$from")) return args;
  const isForeign = (key: string): boolean =>
    schema.additionalProperties === false || (isJsonObject(schema.properties) && declares(from.input_schema, key));
  return Object.fromEntries(Object.entries(args).filter(([key]) => declares(schema, key) || !isForeign(key)));
}

function declares({ properties, required }: JsonObject = {}, key: string): boolean {
  return (
    (isJsonObject(properties) && Object.hasOwn(properties, key)) || (Array.isArray(required) && required.includes(key))
  );
}
