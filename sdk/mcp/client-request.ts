import type { Json, JsonObject } from "../../lib/core/json";
import { objectOf } from "../../lib/core/trace/values";
import { type Reply, revisionOf } from "./messages";

/** One `tools/call` of the client's, until it is answered or given up. */
export class ClientRequest {
  readonly id: Json;
  readonly tool: string;
  readonly args: JsonObject;
  /** Without the progress token, which the server is never given. */
  readonly params: JsonObject;
  /** Set once the client is close to giving up. */
  overdue = false;
  readonly #token: Json | undefined;
  readonly #write: (message: JsonObject) => void;
  #progress = 0;
  /** What the server's count starts from, if this request has already been told of progress. */
  #base?: number;

  constructor(id: Json, tool: string, params: JsonObject, write: (message: JsonObject) => void) {
    const { progressToken, ...meta } = objectOf(params._meta);
    this.id = id;
    this.tool = tool;
    this.args = objectOf(params.arguments);
    this.params = progressToken === undefined ? params : { ...params, _meta: meta };
    this.#token = progressToken;
    this.#write = write;
  }

  get wantsProgress(): boolean {
    return this.#token !== undefined;
  }

  answer(reply: Reply): void {
    const typed = "result" in reply && revisionOf(this.params) !== undefined;
    this.#write({ id: this.id, ...(typed ? { result: { resultType: "complete", ...reply.result } } : reply) });
  }

  sayWaiting(message: string): void {
    this.#base = undefined;
    this.#notify({ progress: ++this.#progress, message });
  }

  /** Progress must rise, so the server's count goes on from where the wait left it. */
  relayProgress(params: JsonObject): void {
    const base = (this.#base ??= this.#progress && this.#progress + 1);
    const { progress, total } = params;
    this.#progress = base + Number(progress);
    this.#notify({ ...params, progress: this.#progress, ...(total != null && { total: base + Number(total) }) });
  }

  #notify(params: JsonObject): void {
    if (this.#token === undefined) return;
    this.#write({ method: "notifications/progress", params: { ...params, progressToken: this.#token } });
  }
}
