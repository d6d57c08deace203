import { isJsonObject, type Json, type JsonObject, nestsDeeperThan, sameJson, stableJson } from "../../lib/core/json";
import { nameOf, objectOf } from "../../lib/core/trace/values";
import { describe } from "../failure";
import { encode } from "../json";
import { digest } from "../run";
import { ClientRequest } from "./client-request";
import type { Link } from "./link";
import { INTERNAL_ERROR, INVALID_PARAMS, INVALID_REQUEST, isRequest, type Line, PARSE_ERROR } from "./messages";
import { type Parts, ToolCall } from "./tool-call";

// No Signalbox takes more, and far more would overflow the stack.
const DEEPEST = 1000;

/** Takes tool calls out of the traffic between a client and a server, and passes all else on as it was written. */
export class Router {
  readonly calls = new Set<ToolCall>();
  /** What the server calls itself. */
  serverName: string;
  readonly #link: Link;
  readonly #parts: Parts;
  readonly #toClient: (text: string) => void;

  constructor(link: Link, parts: Parts, toClient: (text: string) => void) {
    this.serverName = link.name;
    this.#link = link;
    this.#parts = parts;
    this.#toClient = toClient;
  }

  fromClient(line: Line): void {
    const { value } = line;
    // A more lenient parser, or a server that takes batches, could find a tool call in these.
    if (value === undefined) return this.#refuse(null, PARSE_ERROR, "The message is not JSON.");
    if (Array.isArray(value) && value.some((member) => objectOf(member).method === "tools/call")) {
      return this.#refuse(null, INVALID_REQUEST, "Send a tool call by itself, not in a batch.");
    }
    const { id, method, params } = objectOf(value);
    if (method === "tools/call") return this.#call(id, objectOf(params));
    if (method === "tools/list") this.#parts.catalog.invalidate();
    if (method === "notifications/cancelled") {
      const { requestId } = objectOf(params);
      for (const call of this.calls) call.cancel((request) => sameJson(request.id, requestId));
    }
    this.#link.send(line).catch((error: unknown) => {
      if (isRequest(value)) this.#refuse(value.id, INTERNAL_ERROR, describe(error));
      else console.error(`A message did not reach the MCP server: ${describe(error)}`);
    });
  }

  fromServer({ text, value }: Line): void {
    const { method, result } = objectOf(value);
    const { serverInfo, _meta: meta } = objectOf(result);
    const info = serverInfo ?? objectOf(meta)["io.modelcontextprotocol/serverInfo"];
    this.serverName = nameOf(objectOf(info).name) ?? this.serverName;
    if (method === "notifications/tools/list_changed") this.#parts.catalog.invalidate();
    if (!this.#parts.server.take(value)) this.#toClient(text);
  }

  #call(id: Json | undefined, params: JsonObject): void {
    if (id === undefined) return this.#refuse(null, INVALID_REQUEST, "A tool call needs an id.");
    const { name } = params;
    if (typeof name !== "string" || nameOf(name) !== name || !isJsonObject(params.arguments ?? {})) {
      return this.#refuse(id, INVALID_PARAMS, "A tool call needs a tool's name, and an object as its arguments.");
    }
    if (nestsDeeperThan(params, DEEPEST)) {
      return this.#refuse(id, INVALID_PARAMS, `The call nests deeper than ${DEEPEST} levels.`);
    }
    const request = new ClientRequest(id, name, params, (message) => this.#write(message));
    const key = `${name.slice(0, 100).toWellFormed()}-${digest([name, stableJson(request.args)]).slice(0, 12)}`;
    const call: ToolCall =
      [...this.calls].find((known) => known.key === key && known.takesRepeats) ??
      new ToolCall(key, request, this.#parts, () => this.calls.delete(call));
    this.calls.add(call);
    call.join(request);
  }

  #refuse(id: Json, code: number, message: string): void {
    this.#write({ id, error: { code, message } });
  }

  #write(message: JsonObject): void {
    this.#toClient(encode({ jsonrpc: "2.0", ...message }));
  }
}
