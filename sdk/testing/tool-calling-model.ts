import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** The calls that the model makes in one turn: an id, a tool and its arguments, as a value or as raw text. */
export type Turn = [id: string, tool: string, args: object | string][];

interface ChatRequest {
  stream?: boolean;
  messages: {
    role: string;
    content: string | { text: string }[] | null;
    tool_calls?: { id: string; function: { arguments: string } }[];
  }[];
}

export interface ToolCallingModel {
  baseURL: string;
  /** The results of tools in the latest request, as the model read them. */
  results(): string[];
}

/**
 * A Chat Completions endpoint on loopback that makes the calls of each turn, and then says "Done". It counts its turns
 * from the request, so an agent that is restarted meets the same model.
 */
export async function startToolCallingModel(...turns: Turn[]): Promise<ToolCallingModel> {
  let latest: ChatRequest["messages"] = [];
  const server = createServer(async (incoming, response) => {
    const { messages, stream } = (await json(incoming)) as ChatRequest;
    latest = messages;
    const tool_calls = turns[turnsTaken(turns, messages)]?.map(([id, name, args], index) => ({
      index,
      id,
      type: "function",
      function: { name, arguments: typeof args === "string" ? args : JSON.stringify(args) },
    }));
    const message = { role: "assistant", content: tool_calls ? null : "Done", tool_calls };
    const choice = {
      index: 0,
      finish_reason: tool_calls ? "tool_calls" : "stop",
      [stream ? "delta" : "message"]: message,
    };
    const usage = { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 };
    const body = JSON.stringify({ id: randomUUID(), created: 0, model: "scripted", choices: [choice], usage });
    response.writeHead(200, { "content-type": stream ? "text/event-stream" : "application/json" });
    response.end(stream ? `data: ${body}\n\ndata: [DONE]\n\n` : body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  return {
    baseURL: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    results: () =>
      latest
        .filter(({ role }) => role === "tool")
        .map(({ content }) => (Array.isArray(content) ? content.map(({ text }) => text).join("\n") : (content ?? ""))),
  };
}

function turnsTaken(turns: Turn[], messages: ChatRequest["messages"]): number {
  const own = messages.filter(({ role }) => role === "assistant");
  // The OpenAI Agents SDK drops an earlier turn whose call id is used again.
  const last = own.at(-1)?.tool_calls?.[0];
  const known = turns.findIndex(
    ([call]) => call?.[0] === last?.id && JSON.stringify(call?.[2]) === last?.function.arguments,
  );
  return Math.max(own.length, known + 1);
}
