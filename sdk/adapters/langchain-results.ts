import { type BaseMessageLike, coerceMessageLikeToMessage, ToolMessage } from "@langchain/core/messages";
import { Command, isCommand } from "@langchain/langgraph";
import { ToolError } from "../errors";
import { encode } from "../json";
import type { Json } from "../types";
import { isRecord } from "./arguments";

// A LangChain tool returns plain content, a ToolMessage or a Command. All three must come back when a call is replayed.

interface Address {
  name: string;
  tool_call_id: string;
}

/** What Signalbox records, checks and shows. */
export function toRecord(result: unknown): unknown {
  if (isCommand(result)) return { ...result.toJSON(), graph: result.graph };
  if (!ToolMessage.isInstance(result)) return result;
  if (result.status === "error") throw new ToolError(result.text);
  const { content, artifact } = result;
  return artifact === undefined ? content : { lg_name: "ToolMessage", content, artifact };
}

export function fromRecord(record: Json, address: Address): unknown {
  if (!isRecord(record)) return record;
  if (record.lg_name === "Command") return new Command(record as never);
  return record.lg_name === "ToolMessage" ? toMessage(record.content, address, record.artifact) : record;
}

export function toMessage(content: unknown, address: Address, artifact?: unknown): ToolMessage {
  const isBlocks = Array.isArray(content) && content.every((block) => isRecord(block) && "type" in block);
  const shown = typeof content === "string" || isBlocks ? content : content === undefined ? "" : encode(content);
  return new ToolMessage({ ...address, status: "success", content: shown as string, artifact });
}

/** The result as a graph takes it, with what Signalbox has to tell the model after the tool's own words. */
export function withNotes(result: unknown, notes: string, address: Address): ToolMessage | Command {
  if (!isCommand(result)) return noted(ToolMessage.isInstance(result) ? result : toMessage(result, address), notes);
  const { update, goto, graph, resume } = result;
  if (notes === "" || !isRecord(update) || !Array.isArray(update.messages)) return result;
  const messages = (update.messages as BaseMessageLike[]).map(coerceMessageLikeToMessage).map((message) => {
    const isAnswer = ToolMessage.isInstance(message) && message.tool_call_id === address.tool_call_id;
    return isAnswer ? noted(message, notes) : message;
  });
  return new Command({ update: { ...update, messages }, goto, graph, resume });
}

function noted(message: ToolMessage, notes: string): ToolMessage {
  if (notes === "") return message;
  const { id, name, tool_call_id, status, artifact, metadata, content } = message;
  const both = typeof content === "string" ? `${content}\n\n${notes}` : [...content, { type: "text", text: notes }];
  return new ToolMessage({ id, name, tool_call_id, status, artifact, metadata, content: both });
}
