import type { ModelMessage, Tool, ToolApprovalResponse } from "ai";
import { encode } from "../json";
import type { Message } from "./types";

/** Not by its name, which takes a type argument in version 7 and none in 6. */
export type Options = Parameters<NonNullable<Tool["execute"]>>[1];

type Part = Exclude<ModelMessage["content"], string>[number];

function partsOf(message: ModelMessage | undefined): Part[] {
  return typeof message?.content === "object" ? message.content : [];
}

export function toMessages(messages: readonly ModelMessage[]): Message[] {
  return messages.flatMap((message): Message[] => {
    const { role, content } = message;
    if (typeof content === "string") return [{ role, text: content }];
    if (role !== "tool") {
      return [{ role, text: content.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n") }];
    }
    return content
      .filter((part) => part.type === "tool-result")
      .map(({ toolCallId, output }) => ({
        role,
        callId: toolCallId,
        // Seldom read, and it may be large.
        get text() {
          return encode(output);
        },
      }));
  });
}

/** Whether the messages end with the answer to this call's request for approval. */
export function isResumed({ toolCallId, messages }: Options): boolean {
  const answered = answeredIds(partsOf(messages.at(-1)));
  if (answered.size === 0) return false;
  return messages
    .flatMap(partsOf)
    .some(
      (part) =>
        part.type === "tool-approval-request" && part.toolCallId === toolCallId && answered.has(part.approvalId),
    );
}

/** A message that answers the open requests of the model's last turn, if it has any for the chosen tools. */
export function approvalResponses(
  messages: readonly ModelMessage[],
  chosen: (tool: string) => boolean,
): ModelMessage[] {
  const turn = messages.slice(messages.findLastIndex(({ role }) => role === "assistant")).flatMap(partsOf);
  const answered = answeredIds(turn);
  const calls = new Set(
    turn.flatMap((part) => (part.type === "tool-call" && chosen(part.toolName) ? [part.toolCallId] : [])),
  );
  const content = turn
    .filter((part) => part.type === "tool-approval-request")
    .filter(({ toolCallId, approvalId }) => calls.has(toolCallId) && !answered.has(approvalId))
    .map(({ approvalId }): ToolApprovalResponse => ({ type: "tool-approval-response", approvalId, approved: true }));
  return content.length > 0 ? [{ role: "tool", content }] : [];
}

function answeredIds(parts: Part[]): Set<string> {
  return new Set(parts.flatMap((part) => (part.type === "tool-approval-response" ? [part.approvalId] : [])));
}
