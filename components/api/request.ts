import type { Problem } from "@/lib/contract/common";
import { parseJson, stringifyJson } from "@/lib/core/json";
import type { Fault } from "@/lib/core/refusal";

export type Params = Record<string, string | number | boolean | null | undefined>;

export class RequestError extends Error {
  constructor(
    /** 0 if no answer came. */
    readonly status: number,
    message: string,
    readonly faults: Fault[] = [],
    readonly code?: string,
  ) {
    super(message);
  }
}

export function isRefusedAs(code: string, error: Error | null): boolean {
  return error instanceof RequestError && error.code === code;
}

/** Adds the parameters that are set. */
export function withParams(path: string, params: Params): string {
  const entries = Object.entries(params).filter(([, value]) => value !== null && value !== undefined && value !== "");
  const query = new URLSearchParams(entries.map(([key, value]) => [key, String(value)])).toString();
  return query === "" ? path : `${path}?${query}`;
}

export async function request<Answer>(
  method: string,
  url: string,
  body?: object,
  signal?: AbortSignal,
): Promise<Answer> {
  let response: Response;
  let text: string;
  try {
    response = await fetch(url, {
      method,
      signal,
      ...(body && { headers: { "content-type": "application/json" }, body: stringifyJson(body) }),
    });
    text = await response.text();
  } catch {
    throw new RequestError(0, "Signalbox could not be reached. Check your connection, then try again.");
  }
  const isJson = response.headers.get("content-type")?.includes("json") && text !== "";
  const answer = isJson ? parseJson<unknown>(text) : null;
  if (response.ok) return answer as Answer;
  // The sign-in library says `message` where the API says `detail`.
  const { detail, message, errors, code } = (answer ?? {}) as Partial<Problem> & { message?: string };
  const unexplained = `The server answered ${response.status}. If that goes on, ask an admin to check Signalbox and its proxy.`;
  throw new RequestError(response.status, detail ?? message ?? unexplained, errors, code);
}

export function get<Answer>(path: string, params: Params = {}, signal?: AbortSignal): Promise<Answer> {
  return request("GET", withParams(`/api/v1${path}`, params), undefined, signal);
}

export function post<Answer>(path: string, body: object = {}): Promise<Answer> {
  return request("POST", `/api/v1${path}`, body);
}
