import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { stringifyJson } from "../../lib/core/json";

export interface ModelRequest {
  /** The name of the reply's schema, which is the prompt's: `plan-patch`, `escalation-report`. Empty if none was sent. */
  schema: string;
  /** All messages, joined. */
  text: string;
  /** The message about the run: after the prompt's examples, and before any correction. */
  input: string;
  authorization: string | undefined;
  body: {
    model: string;
    messages: { role: string; content: string }[];
    temperature?: number;
    response_format?: { type: string; json_schema: { name: string; strict: boolean; schema: object } };
  };
}

export type ScriptedReply = { delayMs?: number } & (
  | { json: unknown }
  | { text: string; finishReason?: string }
  | { refusal: string }
  | { status: number; error: { message: string; code?: string; param?: string }; headers?: Record<string, string> }
  /** A 200 that is no chat completion. */
  | { page: string }
  /** Never answers, stops after the headers, or closes the connection. */
  | { fault: "silent" | "stalled" | "dropped" }
);
type Script = ScriptedReply | ((request: ModelRequest) => ScriptedReply | Promise<ScriptedReply>);

export interface ScriptedModel {
  /** For `OPENAI_BASE_URL`. */
  baseUrl: string;
  requests: ModelRequest[];
  /** Queues replies for the requests with this schema. Each is used once. */
  reply(schema: string, ...replies: Script[]): void;
  /** What answers when that queue is empty. With neither, a request gets a 400, which is not tried again. */
  always(schema: string, reply: Script): void;
  close(): Promise<void>;
}

/** An OpenAI-compatible endpoint on loopback that says what a test tells it to. */
export async function startScriptedModel(): Promise<ScriptedModel> {
  const requests: ModelRequest[] = [];
  const queues = new Map<string, Script[]>();
  const standing = new Map<string, Script>();

  const server = createServer(async (incoming, response) => {
    if (incoming.method !== "POST" || incoming.url !== "/v1/chat/completions") {
      return send(response, 404, { error: { message: `No route ${incoming.method} ${incoming.url}` } });
    }
    const body = (await json(incoming).catch(() => null)) as ModelRequest["body"] | null;
    if (!body) return void response.destroy();
    const schema = body.response_format?.json_schema.name ?? "";
    const text = body.messages.map((message) => message.content).join("\n");
    const input = body.messages.findLast(({ role, content }) => role === "user" && !content.includes("<errors>"));
    const request = { schema, text, input: input?.content ?? "", authorization: incoming.headers.authorization, body };
    requests.push(request);
    const unscripted = { status: 400, error: { message: `No reply is scripted for "${schema}"` } };
    const script = queues.get(schema)?.shift() ?? standing.get(schema) ?? unscripted;
    const reply: ScriptedReply = typeof script === "function" ? await script(request) : script;
    if (reply.delayMs) await sleep(reply.delayMs, undefined, { ref: false });
    answer(response, request, reply);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    baseUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    requests,
    reply: (schema, ...replies) => void queues.set(schema, [...(queues.get(schema) ?? []), ...replies]),
    always: (schema, reply) => void standing.set(schema, reply),
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

function answer(response: ServerResponse, request: ModelRequest, reply: ScriptedReply): void {
  if ("status" in reply) return send(response, reply.status, { error: reply.error }, reply.headers);
  if ("page" in reply) return void response.writeHead(200, { "content-type": "text/html" }).end(reply.page);
  if ("fault" in reply) {
    if (reply.fault === "stalled") response.writeHead(200, { "content-type": "application/json" }).write("{");
    if (reply.fault === "dropped") response.destroy();
    return;
  }
  const content = "json" in reply ? stringifyJson(reply.json) : "text" in reply ? reply.text : null;
  const message = { role: "assistant", content, refusal: "refusal" in reply ? reply.refusal : null };
  const tokens = (text: string): number => Math.ceil(text.length / 4);
  send(response, 200, {
    id: "chatcmpl-scripted",
    object: "chat.completion",
    created: 0,
    model: request.body.model,
    choices: [{ index: 0, message, finish_reason: ("text" in reply && reply.finishReason) || "stop" }],
    usage: { prompt_tokens: tokens(request.text), completion_tokens: tokens(content ?? "") },
  });
}

function send(response: ServerResponse, status: number, body: object, headers: Record<string, string> = {}): void {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}
