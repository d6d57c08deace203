import { setTimeout as sleep } from "node:timers/promises";
import { digest } from "../run";
import { type Asking, Catalog } from "./catalog";
import { HttpLink, type ServerAddress } from "./http-link";
import { type Line, linesOf } from "./messages";
import { OwnRequests } from "./own-requests";
import { Router } from "./router";
import { Session } from "./session";
import { type ServerCommand, startServer } from "./stdio-link";

export interface ProxyOptions extends Asking {
  server: ServerCommand | ServerAddress;
  labels: Record<string, string>;
  /** Seconds. */
  wait: number;
}

const LAST_REPORTS_MS = 1500;
const ENDED = "The MCP server or its client has ended.";

/** Serves a client on standard input and output until either side ends. Returns the exit code. */
export async function runProxy(options: ProxyOptions): Promise<number> {
  const { server: target, labels, ask, askWrites, wait } = options;
  const { SIGNALBOX_URL: url = "", SIGNALBOX_KEY: key = "" } = process.env;
  const where = "url" in target ? [target.url.href, target.headers] : [target.program, target.args, process.cwd()];
  const session = new Session(url, key.trim(), {
    // The key salts it, since a command or a header may hold a password.
    identity: digest([key, where, labels, ask, askWrites]).slice(0, 16),
    labels,
    serverName: () => router.serverName,
    tools: () => catalog.declared,
    onUnreachable: (error) => router.calls.forEach((call) => call.release(error)),
  });
  const receive = (line: Line): void => router.fromServer(line);
  const link = "url" in target ? new HttpLink(target, receive) : await startServer(target, key.trim(), receive);
  const server = new OwnRequests(link);
  const catalog = new Catalog(server, options);
  const parts = { session, catalog, server, waitMs: wait * 1000 };
  const router: Router = new Router(link, parts, (text) => process.stdout.write(`${text}\n`));

  const exitCode = await Promise.race([link.ended, untilClientLeaves(router).then(() => 0)]);
  process.stdin.pause();
  for (const call of router.calls) if (!call.isUnderWay) call.release(ENDED);
  await link.close();
  server.abandon();
  const reported = Promise.all([...router.calls].map((call) => call.idle)).then(() => session.close());
  await Promise.race([reported, sleep(LAST_REPORTS_MS)]);
  for (const call of router.calls) call.release(ENDED);
  return exitCode;
}

function untilClientLeaves(router: Router): Promise<unknown> {
  const reading = async (): Promise<void> => {
    for await (const line of linesOf(process.stdin)) router.fromClient(line);
  };
  return new Promise((resolve, reject) => {
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, resolve);
    process.stdout.on("error", resolve);
    reading().then(resolve, reject);
  });
}
