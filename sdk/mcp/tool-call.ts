import { isDeepStrictEqual } from "node:util";
import type { JsonObject } from "../../lib/core/json";
import { objectOf } from "../../lib/core/trace/values";
import { anyOf } from "../connection";
import { SignalboxError, ToolError } from "../errors";
import { describe } from "../failure";
import { decode, encode } from "../json";
import type { CallOutcome, ToolContext } from "../types";
import type { Catalog } from "./catalog";
import type { ClientRequest } from "./client-request";
import type { Reply } from "./messages";
import type { OwnRequests } from "./own-requests";
import { type Exchange, outputOf, refusal, replyTo } from "./replies";
import type { Place, Session } from "./session";
import { Waiters } from "./waiters";

export interface Parts {
  session: Session;
  catalog: Catalog;
  server: OwnRequests;
  waitMs: number;
}

const MUST_WAIT = new Error("The call must wait.");
const AGAIN = "Make the same call again, with the same arguments, to go on waiting. It runs only once.";

/** A call, which outlives the client's requests for it: MCP has no call id, so a repeat is known by its arguments. */
export class ToolCall {
  readonly key: string;
  /** Resolves when nothing more is being done for the call, for now. */
  idle: Promise<void> = Promise.resolve();
  readonly #first: ClientRequest;
  readonly #parts: Parts;
  readonly #forget: () => void;
  readonly #waiters: Waiters;
  #phase: "idle" | "asking" | "waiting" | "running" | "reporting" = "idle";
  #hasWaited = false;
  /** Stops the asking and the waiting, or the tool, but never a report. */
  #stop = new AbortController();
  #place?: Place;
  #exchange?: Exchange;
  #unclaimed?: Reply;

  constructor(key: string, first: ClientRequest, parts: Parts, forget: () => void) {
    this.key = key;
    this.#first = first;
    this.#parts = parts;
    this.#forget = forget;
    this.#waiters = new Waiters(parts.waitMs, () => this.#tend());
  }

  /** Two like calls at once are two calls. One that comes while a person decides is a repeat, cancelled or not. */
  get takesRepeats(): boolean {
    return this.#hasWaited || !this.#waiters.newest;
  }

  join(request: ClientRequest): void {
    this.#waiters.add(request);
    if (this.#unclaimed) this.#settle(this.#unclaimed);
    else if (this.#phase === "idle") this.idle = this.#pursue();
    else this.#tend();
  }

  cancel(isCancelled: (request: ClientRequest) => boolean): void {
    if (!this.#waiters.drop(isCancelled) || this.#waiters.newest || this.#phase === "reporting") return;
    this.#stop.abort(new ToolError("The client gave the call up while it ran.", { kind: "connection" }));
  }

  /** Whether the tool has started, and Signalbox has yet to learn how it ended. */
  get isUnderWay(): boolean {
    return this.#phase === "running" || this.#phase === "reporting";
  }

  /** Answers whoever waits, unless the tool is running. The call stays known, so that a repeat joins it. */
  release(why: unknown): void {
    if (this.#phase === "running") return;
    const state = this.#exchange ? "The tool ran, but its result cannot be given out yet" : "The tool did not run";
    this.#waiters.answer(refusal(`${state}. ${describe(why)}`));
    this.#tend();
  }

  /** Keeps the client from timing out, and stops asking when nobody is left to take the result. */
  #tend(): void {
    // A slow tool is the client's affair, unless a wait has used up the client's time.
    if (this.#hasWaited || this.#phase === "asking") {
      this.#waiters.answer(refusal(`Pending: ${this.#state()} ${AGAIN}`), (request) => request.overdue);
    }
    if (this.#phase === "waiting") this.#waiters.each((request) => request.sayWaiting("Waiting for a person"));
    if (!this.#waiters.newest && (this.#phase === "asking" || this.#phase === "waiting")) this.#stop.abort();
  }

  #state(): string {
    if (this.isUnderWay) return "the tool is still running.";
    if (this.#exchange) return "the tool ran, and a person must look at how it ended.";
    if (this.#hasWaited) return "this call waits for a person in Signalbox, and has not run.";
    return "Signalbox or the MCP server is slow to answer, and this call has not run.";
  }

  async #pursue(): Promise<void> {
    while (this.#waiters.newest) {
      const { signal } = (this.#stop = new AbortController());
      this.#phase = "asking";
      try {
        this.#settle(this.#replyTo(await this.#supervise(signal)));
      } catch (error) {
        this.#phase = "idle";
        // Otherwise a repeat may have come since the last request was given up.
        if (!signal.aborted) this.release(error);
      }
    }
    this.#phase = "idle";
  }

  async #supervise(stop: AbortSignal): Promise<CallOutcome> {
    const { session, catalog } = this.#parts;
    const { tool, args, params } = this.#first;
    await catalog.prepare(tool, objectOf(params._meta));
    const functions = Object.fromEntries(
      catalog.declared.map(({ name }) => [
        name,
        (sent: object, context: ToolContext) => this.#run(name, sent, context),
      ]),
    );
    const onWait = (): never => {
      throw MUST_WAIT;
    };
    for (;;) {
      const { run, callId } = (this.#place ??= await session.place(this.key));
      const call = { call_id: callId, tool, args };
      const signal = this.#stopBeforeStart(stop);
      let code: unknown;
      try {
        const outcome = await run.call(call, { functions, signal, onWait });
        code = outcome.status === "failed" && outcome.error.code;
        if (this.#exchange || !session.leaveIfSpent(run, code)) return outcome;
      } catch (error) {
        if (error === MUST_WAIT) {
          [this.#phase, this.#hasWaited] = ["waiting", true];
          this.#tend();
          await session.untilReady(run, call, stop);
          this.#phase = "asking";
          continue;
        }
        if (this.#exchange || !(error instanceof SignalboxError && session.leaveIfSpent(run, error.code))) throw error;
      }
      this.#place = undefined;
    }
  }

  /** Once the tool has started, how it ended is reported whatever the client does. */
  #stopBeforeStart(stop: AbortSignal): AbortSignal {
    stop.throwIfAborted();
    const before = new AbortController();
    stop.addEventListener("abort", () => this.#phase !== "running" && before.abort(), { once: true });
    return before.signal;
  }

  async #run(tool: string, sent: object, { signal: interrupted }: ToolContext): Promise<JsonObject> {
    const { catalog, server } = this.#parts;
    const isEdited = tool !== this.#first.tool || !readsAs(this.#first.args, sent);
    const exchange: Exchange = isEdited ? { edited: { tool, args: decode(encode(sent)) } } : {};
    const edit = isEdited && { name: tool, arguments: sent as JsonObject };
    const signal = anyOf(interrupted, this.#stop.signal);
    [this.#phase, this.#exchange] = ["running", exchange];
    try {
      for (;;) {
        const { params, wantsProgress } = await this.#waiters.next(signal);
        const relay = (progress: JsonObject): void => this.#waiters.each((each) => each.relayProgress(progress));
        const inputSchema = objectOf(catalog.listed(tool).inputSchema);
        const options = { signal, inputSchema, onProgress: wantsProgress ? relay : undefined };
        const reply = await server.request("tools/call", { ...params, ...edit }, options);
        // The client comes back with the input as a new request, which goes on under this attempt and its approval.
        if ("result" in reply && reply.result.resultType === "input_required") this.#waiters.answer(reply);
        else return outputOf((exchange.reply = reply));
      }
    } finally {
      this.#phase = "reporting";
    }
  }

  #replyTo(outcome: CallOutcome): Reply {
    const { tool } = this.#first;
    const exchange = this.#exchange ?? {};
    const { reply } = exchange;
    // Unless a person has put another output in its place.
    const own =
      outcome.status === "succeeded" ? !!reply && "result" in reply && readsAs(reply.result, outcome.output) : true;
    return replyTo(outcome, exchange, { ...this.#parts.catalog.listed(tool), name: tool }, own);
  }

  /** With nobody to take it, an outcome is kept for a repeat, unless reading again is harmless and more up to date. */
  #settle(reply: Reply): void {
    const isKept = !this.#waiters.newest && (this.#hasWaited || !this.#parts.catalog.isReadOnly(this.#first.tool));
    if (isKept) this.#unclaimed = reply;
    else this.#forget();
    this.#waiters.answer(reply);
  }
}

/** Whether a value from Signalbox is this one, which may hold more digits than the client reads. */
function readsAs(exact: JsonObject, returned: unknown): boolean {
  return isDeepStrictEqual(decode(encode(exact)), returned);
}
