import { parseJson, stringifyJson } from "../../lib/core/json";

export interface Reply<Body = any> {
  status: number;
  body: Body;
  text: string;
  headers: Headers;
}

/** A path is under /api/v1 unless it starts with /api/. A string or bytes are sent as they are. */
type Send = <Body = any>(path: string, body?: unknown, headers?: Record<string, string>) => Promise<Reply<Body>>;

export interface Client {
  token: string;
  get: Send;
  post: Send;
  put: Send;
}

export function createClient(url: string, token = ""): Client {
  const sender =
    (method: string): Send =>
    async (path, body, headers) => {
      const raw = body === undefined || typeof body === "string" || body instanceof Uint8Array;
      const response = await fetch(url + (path.startsWith("/api/") ? path : `/api/v1${path}`), {
        method,
        headers: {
          "content-type": "application/json",
          // A connection that is kept would be dead after a restart.
          connection: "close",
          ...(token && { authorization: `Bearer ${token}` }),
          ...headers,
        },
        body: raw ? (body as BodyInit | undefined) : stringifyJson(body),
      });
      const text = await response.text();
      const isJson = /^application\/(problem\+)?json\b/.test(response.headers.get("content-type") ?? "");
      return { status: response.status, body: parseJson<any>(isJson ? text : "null"), text, headers: response.headers };
    };
  return { token, get: sender("GET"), post: sender("POST"), put: sender("PUT") };
}
