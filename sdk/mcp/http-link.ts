import { setTimeout as sleep } from "node:timers/promises";
import { EventSourceParserStream } from "eventsource-parser/stream";
import { type JsonObject, sameJson, stableJson } from "../../lib/core/json";
import { clip } from "../../lib/core/text";
import { asText, objectOf } from "../../lib/core/trace/values";
import { anyOf } from "../connection";
import { ToolError } from "../errors";
import { mirroredHeaders } from "./http-headers";
import type { Link } from "./link";
import { isRequest, isResponse, type Line, lineOf, revisionOf } from "./messages";

export interface ServerAddress {
  url: URL;
  headers: [string, string][];
}

/** Where an event stream was left, and how long the server asks a client to wait before it comes back. */
interface Place {
  lastEventId?: string;
  retryMs: number;
}

const RETRY_MS = 1000;
const GOODBYE_MS = 1000;
const INITIALIZED = lineOf('{"jsonrpc":"2.0","method":"notifications/initialized"}');

/** Streamable HTTP, with the sessions of the earlier revisions and without them. */
export class HttpLink implements Link {
  readonly name: string;
  readonly ended = new Promise<number>(() => {});
  readonly #address: ServerAddress;
  readonly #receive: (line: Line) => void;
  readonly #closed = new AbortController();
  readonly #underWay = new Map<string, { stream: AbortController; stateless: boolean }>();
  #session: { handshake?: Line; id?: string | null; revision?: string } = {};
  /** What must have reached the server before a request does. */
  #ready: Promise<unknown> = Promise.resolve();

  constructor(address: ServerAddress, receive: (line: Line) => void) {
    this.name = address.url.host;
    this.#address = address;
    this.#receive = receive;
  }

  async send(line: Line, inputSchema?: JsonObject): Promise<void> {
    const { method, params, id } = objectOf(line.value);
    if (method === "notifications/cancelled") {
      const request = this.#underWay.get(stableJson(objectOf(params).requestId));
      request?.stream.abort();
      // With no session, to close the stream is to cancel.
      if (request?.stateless || !this.#session.handshake) return;
    }
    if (method === "initialize") return this.#shakeHands(line, this.#receive);
    if (method === "notifications/initialized") {
      const sent = this.#confirm(line);
      this.#ready = sent.catch(() => {});
      return sent;
    }
    if (!isRequest(line.value)) return this.#exchange(line, this.#receive);

    const stream = new AbortController();
    this.#underWay.set(stableJson(id), { stream, stateless: revisionOf(params) !== undefined });
    try {
      await this.#inSession(() => this.#exchange(line, this.#receive, stream.signal, inputSchema));
    } catch (error) {
      if (!stream.signal.aborted) throw error;
    } finally {
      this.#underWay.delete(stableJson(id));
    }
  }

  async close(): Promise<void> {
    this.#closed.abort();
    if (this.#session.id) await this.#fetch("DELETE", [], AbortSignal.timeout(GOODBYE_MS)).catch(() => {});
  }

  /** A 404 says that the server has forgotten the session. A client on stdio would never start another. */
  async #inSession(exchange: () => Promise<void>): Promise<void> {
    await this.#ready;
    const session = this.#session;
    try {
      await exchange();
    } catch (error) {
      if (!(error instanceof HttpError && error.status === 404 && session.id && session.handshake)) throw error;
      if (this.#session === session) {
        const renewed = this.#shakeHands(session.handshake, () => {}).then(() => this.#confirm(INITIALIZED));
        this.#ready = renewed.catch(() => (this.#session = session));
      }
      await this.#ready;
      await exchange();
    }
  }

  #shakeHands(handshake: Line, receive: (line: Line) => void): Promise<void> {
    this.#session = { handshake };
    return this.#exchange(handshake, (line) => {
      this.#session.revision ||= asText(objectOf(objectOf(line.value).result).protocolVersion);
      receive(line);
    });
  }

  async #confirm(initialized: Line): Promise<void> {
    await this.#exchange(initialized, this.#receive);
    void this.#listen();
  }

  /** Takes what the server says outside any request, for as long as the session lasts and the server offers that. */
  async #listen(): Promise<void> {
    const session = this.#session;
    const { signal } = this.#closed;
    for (const place = { retryMs: RETRY_MS }; !signal.aborted && this.#session === session;) {
      const response = await this.#resume(place, signal).catch(() => undefined);
      if (response && response.status < 500 && !isEventStream(response)) return;
      if (response) for await (const line of messagesOf(response, place)) this.#receive(line);
      await sleep(place.retryMs);
    }
  }

  /** Posts a message, and for a request reads on until its answer has come. */
  async #exchange(sent: Line, receive: (line: Line) => void, cancel?: AbortSignal, schema?: JsonObject): Promise<void> {
    const signal = anyOf(this.#closed.signal, cancel);
    const headers = mirroredHeaders(sent.value, schema);
    headers.push(["content-type", "application/json"], ["accept", "application/json, text/event-stream"]);
    let response = await this.#fetch("POST", headers, signal, sent.text);
    if (sent === this.#session.handshake) this.#session.id = response.headers.get("mcp-session-id");
    const answers = ({ value }: Line): boolean =>
      isRequest(sent.value) && isResponse(value) && sameJson(value.id, sent.value.id);
    if (!response.ok) {
      const body = oneLine(await response.text());
      if (answers(body) && !(response.status === 404 && this.#session.id)) return receive(body);
      throw new HttpError(response, body.text);
    }
    for (const place: Place = { retryMs: RETRY_MS }; response.ok; response = await this.#resume(place, signal)) {
      for await (const line of messagesOf(response, place)) {
        receive(line);
        if (answers(line)) return;
      }
      if (!isRequest(sent.value)) return;
      if (place.lastEventId === undefined) break;
      await sleep(place.retryMs, null, { signal });
    }
    throw new ToolError("The MCP server closed the connection before it answered.", { kind: "connection" });
  }

  #resume({ lastEventId }: Place, signal: AbortSignal): Promise<Response> {
    const headers: [string, string][] = [["accept", "text/event-stream"]];
    if (lastEventId !== undefined) headers.push(["last-event-id", lastEventId]);
    return this.#fetch("GET", headers, signal);
  }

  #fetch(method: string, own: [string, string][], signal: AbortSignal, body?: string): Promise<Response> {
    const headers = new Headers(this.#address.headers);
    if (this.#session.id) headers.set("mcp-session-id", this.#session.id);
    if (this.#session.revision) headers.set("mcp-protocol-version", this.#session.revision);
    for (const [name, value] of own) headers.set(name, value);
    // A redirect would take the user's headers to an address that they did not name.
    return fetch(this.#address.url, { method, headers, body, signal, redirect: "manual" });
  }
}

class HttpError extends Error {
  readonly status: number;

  constructor({ status, statusText, headers }: Response, body: string) {
    const detail = headers.has("location") ? `Use --url ${headers.get("location")}` : clip(body, 500);
    super(`The MCP server answered ${status} ${statusText}. ${detail}`.trim());
    this.status = status;
  }
}

function isEventStream({ ok, headers }: Response): boolean {
  return ok && /^text\/event-stream/i.test(headers.get("content-type") ?? "");
}

/** A stream that breaks ends like one that the server closed: either may be taken up again from `place`. */
async function* messagesOf(response: Response, place: Place): AsyncGenerator<Line> {
  try {
    if (!response.body || !isEventStream(response)) {
      const line = oneLine(await response.text());
      if (line.value !== undefined) yield line;
      return;
    }
    const parser = new EventSourceParserStream({ onRetry: (ms) => (place.retryMs = ms) });
    for await (const event of response.body.pipeThrough(new TextDecoderStream()).pipeThrough(parser)) {
      place.lastEventId = event.id ?? place.lastEventId;
      if (event.data !== "" && (event.event ?? "message") === "message") yield oneLine(event.data);
    }
  } catch {
    return;
  }
}

/** In JSON a line break is only ever white space. On stdio it would end the message. */
function oneLine(text: string): Line {
  return lineOf(text.replaceAll(/[\r\n]/g, " ").trim());
}
