/** The JSON Schema of an object that has exactly these properties. */
export function objectOf(properties: Record<string, object>): object {
  return { type: "object", properties, required: Object.keys(properties), additionalProperties: false };
}
