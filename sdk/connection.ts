import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import pRetry from "p-retry";
import { SignalboxError } from "./errors";
import { exchange, type HttpAnswer } from "./exchange";
import { describe } from "./failure";
import { decode } from "./json";
import { retryAfterSeconds } from "./retry-after";
import type { Fault } from "./types";

/** Under the 30 and 60 seconds after which proxies commonly drop a quiet request. */
export const LONG_POLL_S = 25;

const FIRST_CONTACT_MS = 3000;
const TRIES_AFTER_500 = 4;

interface Request {
  /** JSON text. */
  body?: string;
  idempotencyKey?: string;
  /** Ends the retries. The request is still sent once, and an answer that is on its way is still read. */
  stop?: AbortSignal;
  /** Drops the request at once. */
  cancel?: AbortSignal;
  /** After this long without an answer, retries included, the request fails as `unreachable`. */
  timeoutMs?: number;
}

interface Problem {
  code: string;
  detail: string;
  errors: Fault[];
}

/** A failure that sending the request again may mend. */
class Setback extends SignalboxError {
  retryAfterSeconds?: number;
}

/** Requests to one server. Each is repeated, under one `Idempotency-Key`, until it is answered. */
export class Connection {
  readonly #url: string;
  readonly #key: string;
  readonly #onRetry?: (error: Error) => void;
  #answeredAt = -Infinity;

  constructor(url: string, key: string, onRetry?: (error: Error) => void) {
    this.#url = url.replace(/\/+$/, "");
    this.#key = key;
    this.#onRetry = onRetry;
  }

  get hasJustAnswered(): boolean {
    return performance.now() - this.#answeredAt < FIRST_CONTACT_MS;
  }

  /** Fails within seconds if there is no server, so that a wrong address is not mistaken for an outage. */
  async check(signal?: AbortSignal): Promise<void> {
    await this.#within(FIRST_CONTACT_MS, "GET", "/health", { cancel: signal });
  }

  request<Answer>(method: "GET" | "POST" | "PUT", path: string, request: Request): Promise<Answer> {
    if (request.timeoutMs === undefined) return this.#persist(method, path, request, this.#onRetry);
    return this.#within(request.timeoutMs, method, path, request, this.#onRetry);
  }

  async #within<Answer>(
    timeoutMs: number,
    method: string,
    path: string,
    request: Request,
    onRetry?: (setback: Setback) => void,
  ): Promise<Answer> {
    const deadline = new AbortController();
    const timer = setTimeout(() => deadline.abort(), timeoutMs);
    let last: Setback | undefined;
    try {
      const cancel = anyOf(deadline.signal, request.cancel);
      return await this.#persist(method, path, { ...request, cancel }, (setback) => {
        if (deadline.signal.aborted) return;
        last = setback;
        onRetry?.(setback);
      });
    } catch (error) {
      if (!deadline.signal.aborted || error !== deadline.signal.reason) throw error;
      throw this.#unreachable(last?.cause ?? last ?? new Error(`no answer in ${timeoutMs / 1000} s`));
    } finally {
      clearTimeout(timer);
    }
  }

  async #persist<Answer>(
    method: string,
    path: string,
    request: Request,
    onRetry?: (setback: Setback) => void,
  ): Promise<Answer> {
    const { idempotencyKey = randomUUID(), cancel } = request;
    return pRetry(() => this.#send<Answer>(method, path, { ...request, idempotencyKey }), {
      retries: Infinity,
      minTimeout: 100,
      maxTimeout: 3000,
      randomize: true,
      // Not `stop`: p-retry throws away an answer that arrives after its signal has aborted.
      signal: cancel,
      shouldRetry: async ({ error, attemptNumber }) => {
        if (!(error instanceof Setback) || (error.status === 500 && attemptNumber >= TRIES_AFTER_500)) return false;
        const stop = anyOf(request.stop, cancel);
        stop.throwIfAborted();
        onRetry?.(error);
        if (error.retryAfterSeconds) {
          await sleep(error.retryAfterSeconds * 1000, null, { signal: stop }).catch(() => stop.throwIfAborted());
        }
        return true;
      },
    }).catch((error: unknown) => {
      // p-retry replaces a reason that is not an Error.
      cancel?.throwIfAborted();
      throw error;
    });
  }

  async #send<Answer>(method: string, path: string, request: Request & { idempotencyKey: string }): Promise<Answer> {
    const url = new URL(`${this.#url}/api/v1${path}`);
    const headers = {
      authorization: `Bearer ${this.#key}`,
      "content-type": "application/json",
      ...(method === "POST" && { "idempotency-key": request.idempotencyKey }),
    };
    const answer = await exchange(url, { method, headers, signal: request.cancel }, request.body).catch(
      (error: unknown) => Promise.reject(this.#unreachable(error)),
    );
    if (answer.status >= 300 || !answer.headers["content-type"]?.includes("json")) throw refusal(url, answer);
    this.#answeredAt = performance.now();
    return decode<Answer>(answer.text);
  }

  #unreachable(cause: unknown): Setback {
    return new Setback("unreachable", `Cannot reach Signalbox at ${this.#url}: ${describe(cause)}`, { cause });
  }
}

function refusal(url: URL, { status, statusText, headers, text }: HttpAnswer): SignalboxError {
  const problem: Problem = headers["content-type"]?.startsWith("application/problem+json")
    ? decode(text)
    : {
        code: "unexpected_answer",
        detail: `${url} answered ${status} ${statusText}, which is not an answer of Signalbox's API.`,
        errors: [],
      };
  const details = { status, faults: problem.errors };
  if (![429, 500, 502, 503, 504].includes(status)) return new SignalboxError(problem.code, problem.detail, details);
  const setback = new Setback(problem.code, problem.detail, details);
  setback.retryAfterSeconds = retryAfterSeconds(headers["retry-after"]);
  return setback;
}

export function anyOf(...signals: (AbortSignal | undefined)[]): AbortSignal {
  return AbortSignal.any(signals.filter((signal) => signal !== undefined));
}

export function isRefusal(error: unknown, ...statuses: number[]): error is SignalboxError {
  return error instanceof SignalboxError && statuses.some((status) => status === error.status);
}
