import { isJsonObject, type JsonObject } from "../json";
import { foreignCallIn, keysInUse, readContent } from "./content-blocks";
import { isMarkedFailed, requestOf, resultOf, turnOf, type ToolRequest, type Turn } from "./turn";
import { objectOf, unpacked } from "./values";

const ROLES = new Map<string, Turn["role"]>([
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
const BODY_KEYS = ["content", "parts", "tool_calls", "toolCalls", "function_call", "tool_call_id"];

/** A message with a role: OpenAI's, Anthropic's, or that of the GenAI conventions. */
export function readChatMessage(message: JsonObject): Turn | undefined {
  if (typeof message.role !== "string" || !BODY_KEYS.some((key) => key in message)) return undefined;
  const known = ROLES.get(message.role.trim().toLowerCase());
  const turn = readAs(known ?? (message.tool_call_id == null ? "assistant" : "tool"), message);
  // Under a role of the harness's own, such as an agent's name, calls and results still count.
  return known || turn.fault || turn.requests.length + turn.results.length > 0 ? turn : undefined;
}

function readAs(role: Turn["role"], message: JsonObject): Turn {
  const content = readContent(message.content ?? message.parts);
  if (role === "tool" && (content.results.length === 0 || message.tool_call_id != null)) {
    const result = resultOf(message.tool_call_id, message.name, message.content, isMarkedFailed(message));
    return turnOf(role, { results: [result] });
  }

  content.fault ??= foreignCallIn(keysInUse(message));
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
