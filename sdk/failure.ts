import { inspect } from "node:util";
import { ToolError } from "./errors";
import { retryAfterSeconds } from "./retry-after";
import type { Failure, FailureKind } from "./types";

type Diagnosis = Omit<Failure, "message">;
type Thrown = Record<string, unknown>;

const MAX_CAUSES = 10;
const NEVER_CONNECTED = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT)$/;
const TIMED_OUT = /time(d)?_?out|^ECONNABORTED$/i;
const DISCONNECTED = /^(ECONNRESET|EPIPE|E(HOST|NET)UNREACH|UND_ERR_SOCKET|ERR_STREAM_PREMATURE_CLOSE)$|Connection/;

/** What a tool's exception means for the retry budget. `hadEffects`: the tool has said that it changed something. */
export function toFailure(thrown: unknown, hadEffects: boolean): Failure {
  const chain = causeChain(thrown);
  const found = diagnose(chain, hadEffects);
  const stated = chain.find((error) => error instanceof ToolError);
  return {
    message: describe(thrown),
    kind: stated?.kind ?? found.kind,
    code: stated?.code ?? found.code,
    retryable: stated?.retryable ?? (stated?.kind ? undefined : found.retryable),
    retry_after_s: stated?.retryAfterSeconds ?? found.retry_after_s,
  };
}

/** An exception's message, followed by those of its causes: "fetch failed" alone tells a person nothing. */
export function describe(thrown: unknown): string {
  if (!isObject(thrown)) return String(thrown);
  const messages = causeChain(thrown).map(messageOf);
  return messages.reduce((text, message) => (text.includes(message) ? text : `${text}: ${message}`));
}

function messageOf(error: Thrown): string {
  if (typeof error.message === "string" && error.message !== "") return error.message;
  if (error instanceof Response) return `HTTP ${error.status} ${error.statusText}`.trim();
  return error instanceof Error ? error.name : inspect(error);
}

function causeChain(thrown: unknown): Thrown[] {
  const chain: Thrown[] = [];
  for (let error = thrown; isObject(error) && chain.length < MAX_CAUSES; error = causeOf(error)) chain.push(error);
  return chain;
}

/** Of several failures at once, the one that may have reached its service counts. */
function causeOf(error: Thrown): unknown {
  if (!(error instanceof AggregateError)) return error.cause;
  return error.errors.find((member) => !(isObject(member) && neverConnected(member))) ?? error.errors[0];
}

function diagnose(chain: Thrown[], hadEffects: boolean): Diagnosis {
  const answered = chain.map(fromHttpAnswer).find((diagnosis) => diagnosis !== undefined);
  if (answered) return answered;

  const innermostFirst = chain.toReversed();
  const code = innermostFirst.map((error) => error.code).find((value) => typeof value === "string");
  // Not `connection`, which says that the request may have arrived. Earlier effects leave the outcome open, though.
  if (innermostFirst[0] && neverConnected(innermostFirst[0])) {
    return { kind: "server", code, retryable: hadEffects ? undefined : true };
  }
  const labels = chain
    .flatMap((error) => [error.code, error.name, error.constructor?.name])
    .filter((label) => typeof label === "string");
  if (labels.some((label) => TIMED_OUT.test(label))) return { kind: "timeout", code };
  if (labels.some((label) => DISCONNECTED.test(label))) return { kind: "connection", code };
  return { kind: "other", code };
}

function neverConnected({ code, syscall }: Thrown): boolean {
  return syscall === "connect" || (typeof code === "string" && NEVER_CONNECTED.test(code));
}

/** HTTP clients keep the status and the headers on the error, or on its `response`. */
function fromHttpAnswer(error: Thrown): Diagnosis | undefined {
  for (const answer of [error, error.response].filter(isObject)) {
    const status = answer.status ?? answer.statusCode;
    if (typeof status !== "number" || status < 400 || status > 599) continue;
    const headers = isObject(error.response) ? error.response.headers : answer.headers;
    return { kind: kindOfStatus(status), code: status, retry_after_s: retryAfterSeconds(retryAfterIn(headers)) };
  }
  return undefined;
}

function kindOfStatus(status: number): FailureKind {
  if (status === 401 || status === 403) return "auth";
  if (status === 408 || status === 504) return "timeout";
  if (status === 429) return "rate_limit";
  return status >= 500 ? "server" : "invalid";
}

function retryAfterIn(headers: unknown): string | undefined {
  if (!isObject(headers)) return undefined;
  const value: unknown = typeof headers.get === "function" ? headers.get("retry-after") : headers["retry-after"];
  return typeof value === "string" ? value : undefined;
}

function isObject(value: unknown): value is Thrown {
  return typeof value === "object" && value !== null;
}
