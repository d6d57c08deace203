import { type AgentInputItem, type FunctionTool, invokeFunctionTool, type RunContext } from "@openai/agents";
import { encode } from "../json";
import type { Tool } from "../types";
import { isRecord } from "./arguments";
import type { Message } from "./types";

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- as in the framework's own `Tool`
export type AnyFunctionTool = FunctionTool<any, any, any>;
export type Details = Parameters<AnyFunctionTool["invoke"]>[2];

/** How the default `errorFunction` words an exception that it has caught. Newer releases give no details. */
const CAUGHT = /^An error occurred while running the tool\. Please try again\.(?: Error: (?:(\w*Error): )?(.*))?$/s;

/** An exception that the framework had turned into an output. */
export class CaughtError extends Error {}

export function declare({ name, description, parameters }: AnyFunctionTool): Tool {
  // A strict schema lists every field as required, but the framework also takes a call without the optional ones.
  const lenient = JSON.stringify(parameters, function (this: { properties?: Record<string, unknown> }, key, value) {
    if (key !== "required" || !Array.isArray(value)) return value;
    return value.filter((field) => !mayBeLeftOut(this.properties?.[field]));
  });
  return { name, description, input_schema: JSON.parse(lenient) as object };
}

function mayBeLeftOut(schema: unknown): boolean {
  if (!isRecord(schema)) return false;
  const alternatives = Array.isArray(schema.anyOf) ? schema.anyOf : [];
  return "default" in schema || [schema.type].flat().includes("null") || alternatives.some(mayBeLeftOut);
}

/** Runs a tool under its own timeout, and throws what the framework would hand to the model as if it were an output. */
export async function invoke(
  tool: AnyFunctionTool,
  runContext: RunContext,
  input: string,
  details: Details,
): Promise<unknown> {
  const output = await invokeFunctionTool({
    tool: { ...tool, timeoutBehavior: "raise_exception" },
    runContext,
    input,
    details,
  });
  const caught = typeof output === "string" && CAUGHT.exec(output);
  if (!caught) return output;
  const [whole, name = "Error", message = whole] = caught;
  // Its name and any system code in its message are all that is left to tell a timeout from a refusal.
  throw Object.assign(new CaughtError(message), { name, code: /\bE[A-Z_]{4,}\b/.exec(message)?.[0] });
}

/** Text, images and files reach the model as parts of a result, so notes become one more part. */
export function withNotes(output: unknown, notes: string): unknown {
  if (notes === "") return output;
  const parts = [output].flat();
  const isParts =
    parts.length > 0 && parts.every((part) => isRecord(part) && /^(text|image|file)$/.test(`${part.type}`));
  if (isParts) return [...parts, { type: "text", text: notes }];
  return `${typeof output === "string" ? output : encode(output)}\n\n${notes}`;
}

/** A result's call id is left out: the items are those from before the run, which differ once it is resumed. */
export function toMessages(items: readonly AgentInputItem[]): Message[] {
  return items.flatMap((item): Message[] => {
    if (item.type === "function_call_result") return [{ role: "tool", text: encode(item.output) }];
    if (!("role" in item) || !("content" in item)) return [];
    const { role, content } = item;
    const texts =
      typeof content === "string" ? [content] : content.flatMap((part) => ("text" in part ? [part.text] : []));
    return [{ role, text: texts.join("\n") }];
  });
}
