import { atPointer, isJsonObject, type Json, type JsonObject } from "../json";

/** What a JSON Schema says about one place in a value, through its local references and alternatives. */
export class Shape {
  private readonly variants: JsonObject[];

  constructor(
    private readonly root: JsonObject = {},
    schemas: (Json | undefined)[] = [root],
  ) {
    const reached = new Set(schemas.filter(isJsonObject));
    for (const { $ref, anyOf, oneOf, allOf } of reached) {
      const target = typeof $ref === "string" && $ref.startsWith("#") ? atPointer(root, $ref.slice(1)) : undefined;
      for (const inner of [target, anyOf, oneOf, allOf].flat()) if (isJsonObject(inner)) reached.add(inner);
    }
    this.variants = [...reached];
  }

  get types(): string[] {
    return this.variants.flatMap(({ type }) => type ?? []).filter((type) => typeof type === "string");
  }

  get allowedValues(): Json[] {
    return this.variants.flatMap((variant) => (Array.isArray(variant.enum) ? variant.enum : (variant.const ?? [])));
  }

  get keys(): string[] {
    return this.variants
      .flatMap(({ properties, required }) => [isJsonObject(properties) ? Object.keys(properties) : [], required].flat())
      .filter((key) => typeof key === "string");
  }

  /** Whether it lists its keys, and does not invite others. */
  get listsKeys(): boolean {
    return this.variants.some(({ properties, additionalProperties }) => properties && !additionalProperties);
  }

  at(key: string | number): Shape {
    const inner = this.variants.map(({ properties, additionalProperties, prefixItems, items }) => {
      if (typeof key === "string") {
        return isJsonObject(properties) && Object.hasOwn(properties, key) ? properties[key] : additionalProperties;
      }
      const tuple = prefixItems ?? items;
      return (Array.isArray(tuple) ? tuple[key] : undefined) ?? items;
    });
    return new Shape(this.root, inner);
  }
}
