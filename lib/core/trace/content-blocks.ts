import { isJsonObject, type Json, type JsonObject } from "../json";
import { isMarkedFailed, requestOf, resultOf, type Turn } from "./turn";
import { asText, objectOf } from "./values";

type Content = Omit<Turn, "role">;

// How other SDKs spell a call. To pass over one would report a run with calls as a clean run without any.
const FOREIGN_CALL = /^(tool-?(use|call|invocation)|function-?call)s?$/i;

/** A message's content: a string, or the blocks of Anthropic, LangChain or the GenAI conventions. */
export function readContent(content: Json | undefined): Content {
  const read: Content = { text: "", requests: [], results: [] };
  const texts: string[] = [];
  for (const block of Array.isArray(content) ? content : [content]) {
    if (!isJsonObject(block)) texts.push(asText(block));
    else if (typeof block.text === "string") texts.push(block.text);
    else if (block.type === "text") texts.push(asText(block.content));
    else addToolBlock(read, block);
  }
  return { ...read, text: texts.join("\n") };
}

function addToolBlock(read: Content, block: JsonObject): void {
  const type = asText(block.type);
  if (type.endsWith("tool_use")) {
    read.format = "anthropic";
    read.requests.push(requestOf(block.id, block.name, block.input));
  } else if (type.endsWith("tool_result")) {
    read.format = "anthropic";
    // Tools that run on Anthropic's side report a failure in the content's type.
    const failed = isMarkedFailed(block) || asText(objectOf(block.content).type).endsWith("_error");
    const content = block.content ?? block.output ?? "";
    read.results.push(resultOf(block.tool_use_id ?? block.tool_call_id, block.name, content, failed));
  } else if (type.endsWith("tool_call") || type === "function_call") {
    read.requests.push(requestOf(block.call_id ?? block.id, block.name, block.arguments ?? block.args));
  } else if (type.endsWith("tool_call_response")) {
    read.results.push(resultOf(block.id, block.name, "response" in block ? block.response : block.result, false));
  } else {
    read.fault ??= foreignCallIn([type, ...keysInUse(block)]);
  }
}

export function foreignCallIn(words: readonly string[]): string | undefined {
  const foreign = words.find((word) => FOREIGN_CALL.test(word));
  return foreign && `has a tool call in a form that is not known ("${foreign}")`;
}

export function keysInUse(object: JsonObject): string[] {
  return Object.entries(object).flatMap(([key, value]) => ((Array.isArray(value) ? value.length : value) ? [key] : []));
}
