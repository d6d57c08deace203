import { isJsonObject, type Json, type JsonObject } from "../json";
import { readChatMessage } from "./chat-message";
import type { Turn } from "./turn";
import { objectOf, objectsOf } from "./values";

const KIND = /^(human|ai|system|tool|function|chat|generic)(?:message(?:chunk)?)?$/i;

/** A LangChain message: its plain dict, the `{type, data}` of `messages_to_dict`, or the `lc` constructor form. */
export function readLangChainMessage(message: JsonObject): Turn | undefined {
  if (message.type === "constructor" && Array.isArray(message.id)) {
    return read(message.id.at(-1), objectOf(message.kwargs));
  }
  return read(message.type, isJsonObject(message.data) ? message.data : message);
}

function read(type: Json | undefined, fields: JsonObject): Turn | undefined {
  const kind = typeof type === "string" ? KIND.exec(type)?.[1] : undefined;
  if (kind === undefined || !("content" in fields || "tool_calls" in fields)) return undefined;
  const parsedCalls = [...objectsOf(fields.tool_calls), ...objectsOf(fields.invalid_tool_calls)];
  // Older versions keep calls only as the provider sent them.
  const fromProvider = objectOf(fields.additional_kwargs);
  const turn = readChatMessage({
    ...fields,
    role: fields.role ?? kind,
    tool_calls: parsedCalls.length > 0 ? parsedCalls : (fromProvider.tool_calls ?? fields.tool_calls ?? null),
    function_call: fromProvider.function_call ?? null,
  });
  return turn && { ...turn, format: "langchain" };
}
