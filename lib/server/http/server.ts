import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type RequestListener, type Server, type ServerResponse } from "node:http";
import { isIPv6, type AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { getRequestListener } from "@hono/node-server";
import { noteClientAddress } from "../access/client-address";
import { guardOpenRequests } from "../access/open-requests";
import { forgetOldTurns } from "../access/throttle";
import { startBackgroundWork } from "../background";
import { withOtlpErrors } from "../otlp/wire";
import { closeServices, openServices, type Services } from "../services";
import type { Settings } from "../settings";
import { SetupError } from "../setup-error";
import { createApi, type RouteTable } from "./api";
import { forgetOldAnswers } from "./idempotency";
import { observe } from "./observe";
import { problemResponse } from "./responses";
import { API_CONTENT_POLICY, securityHeaders } from "./security-headers";
import { sideDoors } from "./side-doors";
import { refuseUnreadable } from "./unreadable-request";

const STOP_GRACE_MS = 5000;
const HOUR_MS = 3_600_000;
/** Longer than clients and proxies keep an idle connection, so that it is they who close it. */
const KEEP_ALIVE_MS = 75_000;
const OTLP_PATH = /^\/v1\//;
/** Made once, since every request ends with it. */
const CLOSED = new DOMException("The request is over.", "AbortError");

export interface RunningServer {
  url: string;
  services: Services;
  ownerToken: string;
  stop(): Promise<void>;
}

interface ServerOptions {
  settings: Settings;
  host: string;
  routes: RouteTable;
  /** Answers whatever is not under /api or /v1. */
  pages?: RequestListener;
}

export async function startServer({ settings, host, routes, pages }: ServerOptions): Promise<RunningServer> {
  const services = await openServices(settings);
  const stopBackgroundWork = await startBackgroundWork(services);
  const forget = (): Promise<unknown> =>
    Promise.all([forgetOldAnswers(services.database), forgetOldTurns(services.database)]).catch((error) =>
      services.log.warn(error),
    );
  const forgetting = setInterval(() => void forget(), HOUR_MS);
  await forget();

  const ownerToken = randomBytes(32).toString("base64url");
  const api = createApi(routes, services, ownerToken);
  const underWay = new Map<ServerResponse, { request: Request; controller: AbortController }>();
  const stopGuarding = guardOpenRequests(services, ownerToken, () =>
    [...underWay].map(([response, { request, controller }]) => ({
      headers: request.headers,
      cutOff() {
        controller.abort();
        // Broken off, so that half an export cannot be taken for all of it.
        if (response.headersSent && !response.writableEnded) response.destroy();
      },
    })),
  );
  const answerApi = getRequestListener(
    async (request, { incoming, outgoing }) => {
      const controller = new AbortController();
      underWay.set(outgoing as ServerResponse, { request, controller });
      noteClientAddress(request, incoming.socket.remoteAddress, settings.trustedProxies);
      outgoing.once("close", () => {
        underWay.delete(outgoing as ServerResponse);
        controller.abort(CLOSED);
      });
      if (!server.listening) controller.abort();
      const observed = observe(services, incoming as IncomingMessage, outgoing as ServerResponse);
      const response = await api(request, controller.signal, observed);
      return OTLP_PATH.test(incoming.url ?? "") ? withOtlpErrors(request, response) : response;
    },
    {
      errorHandler: () => problemResponse(400, "invalid_url", "The request's address or Host header is not valid."),
    },
  );

  const headers = securityHeaders(settings);
  const doors = sideDoors(services, ownerToken);
  const server: Server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
    response.setHeaders(headers);
    const door = doors.get(request.url ?? "");
    // The demo lets anyone in, so it must not answer a page whose DNS name was pointed at this machine.
    if (settings.demo && !/^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/i.test(request.headers.host ?? "")) {
      response.writeHead(403, { "content-type": "text/plain" }).end("The demo answers only on localhost.");
    } else if (door) door(request, response);
    else if (pages && !/^\/(api|v1)([/?]|$)/.test(request.url ?? "")) pages(request, response);
    else void answerApi(request, response.setHeader("content-security-policy", API_CONTENT_POLICY));
  });
  server.on("clientError", refuseUnreadable);

  async function stop(): Promise<void> {
    server.close();
    stopGuarding();
    const answered = [...underWay].map(([response, { controller }]) => {
      if (!response.headersSent) response.setHeader("connection", "close");
      controller.abort();
      return new Promise((resolve) => response.once("close", resolve));
    });
    await Promise.race([Promise.all(answered), sleep(STOP_GRACE_MS, undefined, { ref: false })]);
    server.closeAllConnections();
    clearInterval(forgetting);
    await stopBackgroundWork();
    await closeServices(services);
  }

  try {
    await once(server.listen(settings.port, host), "listening");
  } catch (error) {
    await stop();
    throw listenFailure(error as NodeJS.ErrnoException, host, settings.port);
  }
  return { url: urlOf(server.address() as AddressInfo), services, ownerToken, stop };
}

function listenFailure(cause: NodeJS.ErrnoException, host: string, port: number): SetupError {
  return new SetupError(
    cause.code === "EADDRINUSE"
      ? `Port ${port} on ${host} is in use. Stop what is using it, or choose another with --port.`
      : `Cannot listen on ${host}, port ${port} (${cause.message}).`,
    { cause },
  );
}

function urlOf({ address, port }: AddressInfo): string {
  const host = ["0.0.0.0", "::"].includes(address) ? "127.0.0.1" : address;
  return `http://${isIPv6(host) ? `[${host}]` : host}:${port}`;
}
