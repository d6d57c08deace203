import { existsSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import { join } from "node:path";
import { packageRoot } from "../lib/package-root";

/** Serves the console. Next is loaded when `prepare` is called, or by the first page, so the API never waits for it. */
export function consolePages(): { pages: RequestListener; prepare: () => void } {
  let loading: Promise<RequestListener> | undefined;
  const load = (): Promise<RequestListener> =>
    (loading ??= loadNext().catch((error: unknown) => unavailable(`The console could not start: ${String(error)}`)));
  return {
    pages: (request, response) => void load().then((answer) => answer(request, response)),
    prepare: () => void load(),
  };
}

async function loadNext(): Promise<RequestListener> {
  if (!existsSync(join(packageRoot, ".next", "BUILD_ID"))) {
    return unavailable("The console is not built, so only the API is served. Run `npm run build` and start again.");
  }
  Object.assign(process.env, { NODE_ENV: "production" });
  // Next reports its progress with console.log, and standard output is for results.
  console.log = console.error;
  const { default: next } = await import("next");
  // Next takes over the upgrade requests of the server it is given, and would leave a client that offers h2c hanging.
  const app = next({ dev: false, dir: packageRoot, httpServer: createServer() });
  await app.prepare();
  const handle = app.getRequestHandler();
  return (request, response) => void handle(request, response);
}

function unavailable(message: string): RequestListener {
  console.error(message);
  return (_request, response) => response.writeHead(503, { "content-type": "text/plain; charset=utf-8" }).end(message);
}
