import { once } from "node:events";
import { createServer, request as forward, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export interface Passing {
  /** The last part of the path: `next`, `result`, `heartbeat`. */
  route: string;
  key: string;
  body: string;
}

/** A request is passed on, loses its answer, runs a function just before its answer, or is answered by the proxy. */
type Fate = undefined | "lose answer" | (() => void) | { status: number; headers?: Record<string, string> };

export interface Proxy {
  url: string;
  requests: Passing[];
  dropConnections(): void;
}

/** Stands between the client and the server for the length of one test. */
export async function startProxy(target: string, fateOf: (request: Passing) => Fate = () => undefined): Promise<Proxy> {
  const requests: Passing[] = [];
  const server = createServer(async (incoming, outgoing: ServerResponse) => {
    const body = await buffer(incoming).catch(() => null);
    if (!body) return;
    const { method, headers, url = "" } = incoming;
    const route = url.split("?")[0]?.split("/").at(-1) ?? "";
    const passing = { route, key: String(headers["idempotency-key"]), body: body.toString() };
    requests.push(passing);
    const fate = fateOf(passing);
    if (typeof fate === "object") return void outgoing.writeHead(fate.status, fate.headers).end();
    const upstream = forward(target + url, { method, headers, agent: false }, (answer) => {
      if (typeof fate === "function") fate();
      if (fate === "lose answer") outgoing.destroy();
      else answer.pipe(outgoing.writeHead(answer.statusCode ?? 502, answer.headers));
    });
    upstream.on("error", () => outgoing.destroy()).end(body);
    outgoing.on("close", () => upstream.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const dropConnections = (): void => server.closeAllConnections();
  onTestFinished(() => {
    server.close();
    dropConnections();
  });
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests, dropConnections };
}
