import { EventEmitter, once } from "node:events";
import { anyOf } from "../connection";
import { ToolError } from "../errors";
import type { ClientRequest } from "./client-request";
import type { Reply } from "./messages";

const LONGEST_TICK_MS = 5000;
const COMEBACK_MS = 600_000;

/** The client's open requests for one call. `onTick` is called at each request's deadline, and often before it. */
export class Waiters {
  readonly #timers = new Map<ClientRequest, NodeJS.Timeout[]>();
  readonly #arrivals = new EventEmitter();
  readonly #waitMs: number;
  readonly #onTick: () => void;

  constructor(waitMs: number, onTick: () => void) {
    this.#waitMs = waitMs;
    this.#onTick = onTick;
  }

  get newest(): ClientRequest | undefined {
    return [...this.#timers.keys()].at(-1);
  }

  add(request: ClientRequest): void {
    const expire = (): void => {
      request.overdue = true;
      this.#onTick();
    };
    const tickMs = Math.min(this.#waitMs / 9, LONGEST_TICK_MS);
    this.#timers.set(request, [setTimeout(expire, this.#waitMs), setInterval(this.#onTick, tickMs)]);
    this.#arrivals.emit("request");
  }

  /** The newest request. With none open, it waits for the client to come back with the input that it was asked for. */
  async next(signal: AbortSignal): Promise<ClientRequest> {
    for (;;) {
      if (this.newest) return this.newest;
      const patience = AbortSignal.timeout(COMEBACK_MS);
      await once(this.#arrivals, "request", { signal: anyOf(signal, patience) }).catch(() => {
        signal.throwIfAborted();
        throw new ToolError("The server asked for input, and the client did not come back with it.", { kind: "other" });
      });
    }
  }

  each(visit: (request: ClientRequest) => void): void {
    [...this.#timers.keys()].forEach(visit);
  }

  answer(reply: Reply, which: (request: ClientRequest) => boolean = () => true): void {
    this.each((request) => which(request) && request.answer(reply));
    this.drop(which);
  }

  /** Returns whether there was such a request. */
  drop(which: (request: ClientRequest) => boolean): boolean {
    const before = this.#timers.size;
    for (const [request, timers] of this.#timers) {
      if (!which(request)) continue;
      timers.forEach(clearTimeout);
      this.#timers.delete(request);
    }
    return this.#timers.size < before;
  }
}
