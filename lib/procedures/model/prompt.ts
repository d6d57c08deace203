import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { sha256 } from "../../core/hash";
import { stringifyJson, type JsonObject } from "../../core/json";
import { packageRoot } from "../../package-root";

export async function loadPrompt(name: string): Promise<{ text: string; hash: string }> {
  const text = await readFile(join(packageRoot, "prompts", `${name}.md`), "utf8");
  return { text, hash: sha256(text) };
}

/**
 * What the schema gives out, as a strict JSON Schema. A field with a default is required there and optional when a
 * reply is read, so one zod schema both asks strictly and reads tolerantly.
 */
export function strictSchemaOf(schema: z.ZodType): Record<string, unknown> {
  const { $schema, ...strict } = z.toJSONSchema(schema, {
    io: "output",
    override: ({ jsonSchema }) => {
      delete jsonSchema.default;
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
    },
  });
  return strict;
}

/** Each section as JSON inside a tag of its name. No `<` is left in the JSON, so no value can end its section. */
export function writeSections(sections: JsonObject): string {
  return Object.entries(sections)
    .map(([tag, value]) => `<${tag}>\n${stringifyJson(value).replaceAll("<", "\\u003c")}\n</${tag}>`)
    .join("\n");
}
