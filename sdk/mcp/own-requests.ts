import { randomUUID } from "node:crypto";
import { isJsonObject, type Json, type JsonObject } from "../../lib/core/json";
import { objectOf } from "../../lib/core/trace/values";
import { ToolError } from "../errors";
import { encode } from "../json";
import type { Link } from "./link";
import { isResponse, type Reply } from "./messages";

interface Options {
  signal?: AbortSignal;
  onProgress?: (params: JsonObject) => void;
  inputSchema?: JsonObject;
}

interface Awaited extends Pick<Options, "onProgress"> {
  resolve(reply: Reply): void;
  reject(error: unknown): void;
}

/** The requests that the proxy itself makes of the server, under ids and progress tokens that no client uses. */
export class OwnRequests {
  readonly #link: Link;
  readonly #prefix = `signalbox-${randomUUID()}-`;
  readonly #awaited = new Map<string, Awaited>();
  #count = 0;

  constructor(link: Link) {
    this.#link = link;
  }

  async request(method: string, params: JsonObject, { signal, onProgress, inputSchema }: Options = {}): Promise<Reply> {
    signal?.throwIfAborted();
    const id = `${this.#prefix}${++this.#count}`;
    const token = onProgress && { _meta: { ...objectOf(params._meta), progressToken: id } };
    const cancel = (): void => {
      this.#awaited.get(id)?.reject(signal?.reason);
      this.#send({ method: "notifications/cancelled", params: { requestId: id } }).catch(() => {});
    };
    signal?.addEventListener("abort", cancel);
    try {
      return await new Promise((resolve, reject) => {
        this.#awaited.set(id, { resolve, reject, onProgress });
        this.#send({ id, method, params: { ...params, ...token } }, inputSchema).catch(reject);
      });
    } finally {
      signal?.removeEventListener("abort", cancel);
      this.#awaited.delete(id);
    }
  }

  /** Whether a message of the server's is about one of these requests, and so not for the client. */
  take(message: Json | undefined): boolean {
    const { method, params, id, result, error } = objectOf(message);
    const about = isResponse(message) ? id : method === "notifications/progress" && objectOf(params).progressToken;
    if (typeof about !== "string" || !about.startsWith(this.#prefix)) return false;
    const awaited = this.#awaited.get(about);
    if (method) awaited?.onProgress?.(objectOf(params));
    else awaited?.resolve(isJsonObject(error) ? { error } : { result: objectOf(result) });
    return true;
  }

  /** The server is gone. */
  abandon(): void {
    const error = new ToolError("The MCP server ended before it answered.", { kind: "connection" });
    for (const awaited of this.#awaited.values()) awaited.reject(error);
  }

  #send(message: JsonObject, inputSchema?: JsonObject): Promise<void> {
    const value = { jsonrpc: "2.0", ...message };
    return this.#link.send({ text: encode(value), value }, inputSchema);
  }
}
