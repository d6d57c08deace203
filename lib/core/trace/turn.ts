import { isJsonObject, type Json, type JsonObject } from "../json";
import { clip } from "../text";
import type { TraceFormat } from "./trace-run";
import { argsOf, asText, nameOf } from "./values";

/** One message or item of any form, in the one shape from which runs are built. */
export interface Turn {
  /** Set only where the message shows it: a plain user message is the same in most forms. */
  format?: TraceFormat;
  role: "system" | "user" | "assistant" | "tool";
  text: string;
  requests: ToolRequest[];
  results: ToolResult[];
  /** Why the tool calls of this message cannot be read. */
  fault?: string;
}

export interface ToolRequest {
  id?: string;
  tool: string;
  args: JsonObject;
}

export interface ToolResult {
  id?: string;
  tool?: string;
  output?: Json;
  error?: string;
}

export const UNNAMED_TOOL = "unnamed tool";

export function turnOf(role: Turn["role"], fields: Partial<Turn>): Turn {
  return { role, text: "", requests: [], results: [], ...fields };
}

export function requestOf(id: Json | undefined, tool: Json | undefined, args: Json | undefined): ToolRequest {
  return { id: nameOf(id), tool: nameOf(tool) ?? UNNAMED_TOOL, args: argsOf(args) };
}

export function resultOf(
  id: Json | undefined,
  tool: Json | undefined,
  content: Json | undefined,
  failed: boolean,
): ToolResult {
  const output = withoutTextBlock(content);
  return { id: nameOf(id), tool: nameOf(tool), output, error: failed ? errorText(output) : undefined };
}

export function isMarkedFailed({ status, is_error }: JsonObject): boolean {
  return /^\s*(error|failed)\b/i.test(asText(status)) || /^(true|1)$/i.test(asText(is_error));
}

export function errorText(cause: Json | undefined): string {
  return clip(asText(cause).trim(), 2000) || "The trace marks this call as failed";
}

/** The APIs take a string and a list of one text block as the same thing. */
function withoutTextBlock(content: Json | undefined): Json | undefined {
  const block = Array.isArray(content) && content.length === 1 ? content[0] : undefined;
  const isText = isJsonObject(block) && /^(input_|output_)?text$/.test(asText(block.type));
  return isText && typeof block.text === "string" ? block.text : content;
}
