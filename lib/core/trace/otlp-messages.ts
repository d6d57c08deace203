import type { Json, JsonObject } from "../json";
import { listAt } from "./otlp-attributes";
import { readTurn } from "./read-turn";
import type { Turn } from "./turn";
import { objectsOf, unpacked } from "./values";

/** The conversation that a model's span records. Where it follows two conventions, the first is taken. */
export function turnsOfSpan(attributes: JsonObject): Turn[] {
  const spellings = [
    ["gen_ai.input.messages", "gen_ai.output.messages"].flatMap((key) => objectsOf(unpacked(attributes[key]))),
    ["llm.input_messages", "llm.output_messages"].flatMap((key) => listAt(attributes, key).map(fromOpenInference)),
    ["gen_ai.prompt", "gen_ai.completion"].flatMap((key) => listAt(attributes, key).map(fromOlderGenAi)),
  ];
  return (spellings.find(({ length }) => length > 0) ?? []).flatMap((message) => readTurn(message) ?? []);
}

export function toolsOfSpan(attributes: JsonObject): Json[] {
  return [
    ...objectsOf(unpacked(attributes["gen_ai.tool.definitions"])),
    ...listAt(attributes, "llm.tools").map((tool) => unpacked(tool["tool.json_schema"]) ?? null),
    ...listAt(attributes, "llm.request.functions").map((tool) => ({
      ...tool,
      parameters: unpacked(tool.parameters) ?? null,
    })),
  ];
}

function fromOpenInference(message: JsonObject): JsonObject {
  const blocks = listAt(message, "message.contents").map((block) => ({
    type: "text",
    text: block["message_content.text"] ?? "",
  }));
  return {
    role: message["message.role"] ?? null,
    name: message["message.name"] ?? null,
    tool_call_id: message["message.tool_call_id"] ?? null,
    content: message["message.content"] ?? blocks,
    tool_calls: listAt(message, "message.tool_calls").map((call) => ({
      id: call["tool_call.id"] ?? null,
      name: call["tool_call.function.name"] ?? null,
      arguments: call["tool_call.function.arguments"] ?? null,
    })),
  };
}

function fromOlderGenAi(message: JsonObject): JsonObject {
  return { ...message, tool_calls: listAt(message, "tool_calls") };
}
