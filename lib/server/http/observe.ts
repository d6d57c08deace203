import { randomUUID } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import type { Logger } from "pino";
import type { Services } from "../services";

const REQUEST_ID = /^[\w.:=-]{1,128}$/;
/** As in nginx's logs. */
const CLIENT_LEFT = 499;
/** These come in floods, and the client sends the request again. */
const ROUTINE = [429, CLIENT_LEFT, 503];

/** What is known of a request beyond what it says. The API fills in `route` and `actorId`. */
export interface Observed {
  log: Logger;
  route?: string;
  actorId?: string;
}

/** Gives a request an id, which its answer and its log lines carry, and logs and counts it when it ends. */
export function observe({ log, metrics }: Services, request: IncomingMessage, response: ServerResponse): Observed {
  const given = request.headers["x-request-id"];
  const id = typeof given === "string" && REQUEST_ID.test(given) ? given : randomUUID();
  const observed: Observed = { log: log.child({ request_id: id }) };
  const started = performance.now();
  response.setHeader("x-request-id", id).once("close", () => {
    const { method = "" } = request;
    const { route = "unknown", actorId } = observed;
    const status = response.headersSent ? response.statusCode : CLIENT_LEFT;
    const ms = performance.now() - started;
    metrics?.countRequest({ method, route, status }, ms / 1000);
    const isRoutine = status < 400 || ROUTINE.includes(status);
    // The route's pattern, since a path or a query may hold what a user wrote.
    const line = { method, route, status, duration_ms: Math.round(ms), actor_id: actorId };
    observed.log[isRoutine ? "debug" : "info"](line, "A request ended");
  });
  return observed;
}
