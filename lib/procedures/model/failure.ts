import { APIConnectionError, APIError } from "openai";
import { clip } from "../../core/text";

/** Why no usable reply came. */
export interface Failure {
  code: string;
  /** Says what an operator can do about it. */
  message: string;
  /** How long to wait before the next try, or null if another try would end the same way. */
  retryInMs: number | null;
}

export const CONTEXT_OVERFLOW = "model_context_overflow";

const PAUSE_MS = 250;
const LONGEST_WAIT_MS = 30_000;
const TOO_LONG = /context[ _](?:length|size|window)|too many tokens|(?:prompt|input) is too long|reduce the length/i;

/** `redact` takes secrets out of what the endpoint or the network said. */
export function failureOf(error: unknown, name: string, redact: (text: string) => string): Failure {
  const said = clip(redact(rootMessage(error)), 300);
  const fail = (code: string, message: string, retryInMs: number | null = null): Failure => ({
    code,
    message,
    retryInMs,
  });
  if (!(error instanceof APIError) || error instanceof APIConnectionError) {
    if (error instanceof SyntaxError) return notACompletion();
    const message = `The model endpoint cannot be reached (${said}). Check that it is running, and OPENAI_BASE_URL.`;
    return fail("model_unreachable", message, PAUSE_MS);
  }
  const { status, code, headers } = error as APIError<number, Headers>;
  // The body of a 401 often quotes a part of the key.
  if (status === 401 || status === 403) {
    const message = `The model endpoint refused access (${status}). Check OPENAI_API_KEY, and that it may use "${name}".`;
    return fail("model_unauthorized", message);
  }
  if (status === 404) {
    const message = `The endpoint has no model "${name}" (${said}). Check SIGNALBOX_MODEL, and OPENAI_BASE_URL, which usually ends in /v1.`;
    return fail("model_not_found", message);
  }
  if (status === 402 || code === "insufficient_quota") {
    return fail("model_quota", `The model account is out of credit (${said}). Top it up, or set another key.`);
  }
  if (status === 429) {
    const waitMs = retryAfterMs(headers.get("retry-after")) ?? 4 * PAUSE_MS;
    const message = `The model endpoint is limiting requests (${said}). Try again in ${Math.ceil(waitMs / 1000)} s.`;
    return fail("model_rate_limited", message, waitMs > LONGEST_WAIT_MS ? null : waitMs);
  }
  if (status === 413 || TOO_LONG.test(`${code} ${said}`)) {
    const message = `The prompt is too long for "${name}" (${said}). Give the model a context of 16,000 tokens or more.`;
    return fail(CONTEXT_OVERFLOW, message, 0);
  }
  if (status >= 500 || status === 408 || status === 409) {
    return fail("model_unavailable", `The model endpoint failed (${said}). Try again when it has recovered.`, PAUSE_MS);
  }
  const message = `The model endpoint turned the request down (${said}). Check that "${name}" is a chat model.`;
  return fail("model_request_refused", message);
}

export function timedOut(timeoutMs: number): Failure {
  const message = `The model did not answer within ${timeoutMs / 1000} s. Try again, raise SIGNALBOX_MODEL_TIMEOUT_S, or set a faster model.`;
  return { code: "model_timeout", message, retryInMs: 0 };
}

export function notACompletion(): Failure {
  const message = "The endpoint's answer is not a chat completion. Check OPENAI_BASE_URL, which usually ends in /v1.";
  return { code: "model_bad_response", message, retryInMs: PAUSE_MS };
}

function rootMessage(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const inner: unknown = error instanceof AggregateError ? error.errors[0] : error.cause;
  return inner instanceof Error ? rootMessage(inner) : error.message;
}

/** RFC 9110, 10.2.3: a number of seconds, or a date. */
function retryAfterMs(header: string | null): number | undefined {
  if (!header) return undefined;
  const ms = /^[\d.]+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return Number.isFinite(ms) ? Math.max(0, ms) : undefined;
}
