import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { sha256 } from "../../core/hash";
import { isJsonObject, stringifyJson, type Json, type JsonObject } from "../../core/json";
import type { RecordedTry } from "../../core/model-try";
import { packageRoot } from "../../package-root";

export interface Prompt {
  instructions: string;
  /** As earlier turns of the chat, which a small model follows far better than examples among the instructions. */
  examples: RecordedTry["input"];
  hash: string;
}

/** Under its heading "Examples", a prompt's file has inputs, each followed by a line that begins with `Reply:`. */
export async function loadPrompt(name: string): Promise<Prompt> {
  const text = await readFile(join(packageRoot, "prompts", `${name}.md`), "utf8");
  const [instructions = "", exchanges = ""] = text.split(/^## Examples$/m);
  const turns = exchanges.split(/^Reply: (.*)$/m).slice(0, -1);
  return {
    instructions: instructions.trim(),
    examples: turns.map((turn, index) => ({ role: index % 2 === 0 ? "user" : "assistant", content: turn.trim() })),
    hash: sha256(text),
  };
}

/** Each section as JSON inside a tag of its name. No `<` is left in the JSON, so no value can end its section. */
export function writeSections(sections: JsonObject): string {
  return Object.entries(sections)
    .map(([tag, value]) => `<${tag}>\n${oneRecordToALine(value).replaceAll("<", "\\u003c")}\n</${tag}>`)
    .join("\n");
}

function oneRecordToALine(value: Json): string {
  const isRecords = Array.isArray(value) && value.some(isJsonObject);
  return isRecords ? `[${value.map((record) => stringifyJson(record)).join(",\n")}]` : stringifyJson(value);
}
