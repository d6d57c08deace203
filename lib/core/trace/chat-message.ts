import { isJsonObject, type Json, type JsonObject } from "../json";
import { readContent } from "./content-blocks";
import { requestOf, resultOf, turnOf, type ToolRequest, type Turn } from "./turn";
import { objectOf, unpacked } from "./values";

const ROLES = new Map<Json | undefined, Turn["role"]>([
  ["system", "system"],
  ["developer", "system"],
  ["user", "user"],
  ["human", "user"],
  ["assistant", "assistant"],
  ["ai", "assistant"],
  ["model", "assistant"],
  ["tool", "tool"],
  ["function", "tool"],
]);

// A role alone makes no message: the record of an account has one too.
const BODY_KEYS = ["content", "parts", "tool_calls", "function_call", "tool_call_id"];

/** A message with a role: OpenAI's, Anthropic's, or that of the GenAI conventions. */
export function readChatMessage(message: JsonObject): Turn | undefined {
  const role = ROLES.get(typeof message.role === "string" ? message.role.toLowerCase() : undefined);
  if (role === undefined || !BODY_KEYS.some((key) => key in message)) return undefined;
  const content = readContent(message.content ?? message.parts);
  if (role === "tool" && (content.results.length === 0 || message.tool_call_id != null)) {
    const failed = message.status === "error" || message.is_error === true;
    return turnOf(role, { results: [resultOf(message.tool_call_id, message.name, message.content, failed)] });
  }

  const calls = unpacked(message.tool_calls) || [];
  if (!Array.isArray(calls) || !calls.every(isJsonObject)) {
    return turnOf(role, { fault: 'has "tool_calls" that are not a list of objects' });
  }
  const requests = calls.map(readToolCall);
  if (requests.length === 0 && isJsonObject(message.function_call)) requests.push(readToolCall(message.function_call));
  // LangChain keeps the provider's own blocks beside `tool_calls`, so a call can stand in both.
  const listed = new Set(requests.map(({ id }) => id));
  return turnOf(role, { ...content, requests: [...content.requests.filter(({ id }) => !listed.has(id)), ...requests] });
}

function readToolCall(call: JsonObject): ToolRequest {
  const { name, arguments: text, args, input } = { ...call, ...objectOf(call.function ?? call.custom) };
  return requestOf(call.id, name, text ?? args ?? input);
}
