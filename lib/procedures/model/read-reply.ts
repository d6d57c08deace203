import type { z } from "zod";
import { nestsDeeperThan, parseJson, type Json } from "../../core/json";
import { faultsFromZod, type Fault } from "../../core/refusal";
import { clip } from "../../core/text";

export type Checked<T> = { value: T } | { faults: Fault[] };

const DEEPEST = 100;

/** The object in a reply. An endpoint that ignores the schema may put reasoning, a code fence or a sentence around it. */
export function readReply<Reply>(text: string, schema: z.ZodType<Reply>): Checked<Reply> {
  const thought = text.trimStart().startsWith("<think>") ? Math.max(text.indexOf("</think>"), 0) : 0;
  // A fence that opens an object. Backticks inside a JSON string have no line break after them.
  const fence = text.slice(thought).search(/```\w{0,9}\r?\n\s*\{/);
  const start = text.indexOf("{", thought + Math.max(fence, 0));
  const fenceEnd = fence < 0 ? -1 : text.lastIndexOf("```");
  const end = text.lastIndexOf("}", fenceEnd > start ? fenceEnd : Infinity);
  const read = readJson(start >= 0 && end > start ? text.slice(start, end + 1) : text, "", "The reply");
  if ("faults" in read) return read;
  const { data, error } = schema.safeParse(read.value);
  return error ? { faults: faultsFromZod(error) } : { value: data };
}

/** JSON that a model wrote, with big integers kept. */
export function readJson(text: string, path: string, what: string): Checked<Json> {
  let problem = `it nests deeper than ${DEEPEST} levels`;
  try {
    const value = parseJson(text);
    if (!nestsDeeperThan(value, DEEPEST)) return { value };
  } catch (error) {
    problem = clip((error as Error).message, 200);
  }
  return { faults: [{ code: "invalid_json", path, message: `${what} is not usable JSON: ${problem}` }] };
}
