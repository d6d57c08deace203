import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { sha256 } from "../../core/hash";
import { stringifyJson, type JsonObject } from "../../core/json";
import { packageRoot } from "../../package-root";

export async function loadPrompt(name: string): Promise<{ text: string; hash: string }> {
  const text = await readFile(join(packageRoot, "prompts", `${name}.md`), "utf8");
  return { text, hash: sha256(text) };
}

/** Each section as JSON inside a tag of its name. No `<` is left in the JSON, so no value can end its section. */
export function writeSections(sections: JsonObject): string {
  return Object.entries(sections)
    .map(([tag, value]) => `<${tag}>\n${stringifyJson(value).replaceAll("<", "\\u003c")}\n</${tag}>`)
    .join("\n");
}
