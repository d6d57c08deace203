import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { type ToolContext, ToolError } from "signalbox/sdk";

const TIMEOUT_MS = 2000;

export type Reply = [status: number, body: object];
type Routes<Body> = Record<string, (body: Body, idempotencyKey: string) => Reply | Promise<Reply>>;

/** Serves JSON routes on a free loopback port for as long as the process has other work, and returns the address. */
export async function serve<Body>(routes: Routes<Body>): Promise<string> {
  const server = createServer((request, response) => {
    const answer = async (): Promise<Reply> => {
      const route = routes[request.url ?? ""];
      if (!route) return [404, { error: "no such route" }];
      return route((await json(request)) as Body, String(request.headers["idempotency-key"]));
    };
    void answer()
      .catch((error: Error): Reply => [500, { error: error.message }])
      .then(([status, body]) => response.writeHead(status, { connection: "close" }).end(JSON.stringify(body)));
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** How the tools call those services. A timeout needs no handling here: the client recognises it. */
export async function post(url: string, body: object, { signal, idempotencyKey }: ToolContext): Promise<unknown> {
  const timeout = AbortSignal.timeout(TIMEOUT_MS);
  const response = await fetch(url, {
    method: "POST",
    headers: { "idempotency-key": idempotencyKey },
    body: JSON.stringify(body),
    signal: AbortSignal.any([signal, timeout]),
  });
  const answer = (await response.json()) as { error?: string };
  if (response.ok) return answer;
  // These services promise that a 503 changed nothing. Without the flag, Signalbox would not risk paying twice.
  throw new ToolError(String(answer.error), { cause: response, retryable: response.status === 503 || undefined });
}
