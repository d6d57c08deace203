import type { Json, JsonObject } from "../../lib/core/json";
import { asText, objectOf, objectsOf } from "../../lib/core/trace/values";
import { ToolError } from "../errors";
import { encode } from "../json";
import { notesOn } from "../outcome";
import type { CallOutcome } from "../types";
import type { Reply } from "./messages";

/** What the server was last asked for a call, and what it answered. */
export interface Exchange {
  edited?: CallOutcome["edited"];
  reply?: Reply;
}

/** A result, not a protocol error, since only a result is sure to reach the model. */
export function refusal(text: string): Reply {
  return { result: { content: [{ type: "text", text }], isError: true } };
}

/** The attempt's output. Throws if the server says that the call failed. */
export function outputOf(reply: Reply): JsonObject {
  if ("error" in reply) {
    const { code, message } = reply.error;
    throw new ToolError(asText(message), { kind: "other", code: asText(code) });
  }
  const { result } = reply;
  if (result.isError !== true) return result;
  const texts = objectsOf(result.content).flatMap(({ text }) => (typeof text === "string" ? [text] : []));
  throw new ToolError(texts.join("\n") || encode(result), { kind: "other", code: "tool_error" });
}

/** The server's own answer wherever that stands, followed by what people and checks have to tell the model. */
export function replyTo(outcome: CallOutcome, { edited, reply }: Exchange, called: JsonObject, own: boolean): Reply {
  if ("reason" in outcome) return refusal(outcome.text);
  const notes = [notesOn({ ...outcome, edited })].filter((text) => text !== "");
  if (outcome.status === "failed") {
    return withNotes(own && reply ? reply : refusal(`The call failed: ${outcome.error.message}`), notes);
  }
  const result = own && reply && "result" in reply ? reply.result : resultOf(outcome.output as Json, called);
  const swapped = edited !== undefined && edited.tool !== called.name;
  if (called.outputSchema === undefined || !(swapped || (!own && result.structuredContent === undefined))) {
    return withNotes({ result }, notes);
  }
  // A client throws away a success that does not fit the schema of the tool that it called.
  const note = "The call did not fail. It is marked as an error because this result is not in the tool's usual shape.";
  return withNotes({ result: { content: result.content ?? [], isError: true } }, [...notes, note]);
}

/** A recorded result, or an output that a person supplied. */
function resultOf(output: Json, called: JsonObject): JsonObject {
  const object = objectOf(output);
  if (Array.isArray(object.content) && objectsOf(object.content).some(({ type }) => type)) return object;
  const structured = called.outputSchema !== undefined && object === output;
  const text = typeof output === "string" ? output : encode(output);
  return { content: [{ type: "text", text }], ...(structured && { structuredContent: output }) };
}

function withNotes(reply: Reply, notes: string[]): Reply {
  if (notes.length === 0) return reply;
  if ("error" in reply) return { error: { ...reply.error, message: [reply.error.message, ...notes].join("\n\n") } };
  const content = [...objectsOf(reply.result.content), ...notes.map((text) => ({ type: "text", text }))];
  return { result: { ...reply.result, content } };
}
