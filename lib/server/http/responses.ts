import { STATUS_CODES } from "node:http";
import type { Problem } from "../../contract/common";
import { stringifyJson } from "../../core/json";
import type { Fault, Refusal, RefusalKind } from "../../core/refusal";

const STATUS: Record<RefusalKind, number> = {
  malformed: 400,
  unauthenticated: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  too_large: 413,
  invalid: 422,
  too_many: 429,
};

const ALWAYS = { "cache-control": "no-store", "x-content-type-options": "nosniff" };

export function jsonResponse(status: number, body: unknown, headers: Record<string, string> = {}): Response {
  return new Response(stringifyJson(body), {
    status,
    headers: { ...ALWAYS, "content-type": "application/json", ...headers },
  });
}

export function textFile(name: string, text: string): Response {
  const headers = {
    "content-type": "text/plain; charset=utf-8",
    "content-disposition": `attachment; filename="${name}"`,
  };
  return new Response(text, { headers: { ...ALWAYS, ...headers } });
}

export function problemOf(
  status: number,
  code: string,
  detail: string,
  errors: Fault[] = [{ code, path: "", message: detail }],
): Problem {
  return { type: "about:blank", title: STATUS_CODES[status] ?? "", status, detail, code, errors };
}

export function problemResponse(status: number, code: string, detail: string, errors?: Fault[]): Response {
  return jsonResponse(status, problemOf(status, code, detail, errors), {
    "content-type": "application/problem+json",
    ...(status === 401 && { "www-authenticate": "Bearer" }),
    ...((status === 429 || status === 503) && { "retry-after": "1" }),
  });
}

export function refusalResponse({ kind, code, message, faults }: Refusal): Response {
  return problemResponse(STATUS[kind], code, message, faults);
}

/** Takes a piece from `source` only when the client is ready for it, and none at all for a HEAD request. */
export function streamResponse(
  source: AsyncGenerator<string>,
  headers: Record<string, string>,
  status = 200,
): Response {
  const body = new ReadableStream<Uint8Array>(
    {
      async pull(controller) {
        const piece = await source.next();
        if (piece.done) controller.close();
        else controller.enqueue(Buffer.from(piece.value));
      },
      cancel: async () => void (await source.return(undefined)),
    },
    { highWaterMark: 0 },
  );
  return new Response(body, { status, headers: { ...ALWAYS, "x-accel-buffering": "no", ...headers } });
}
