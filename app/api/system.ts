import { z } from "zod";
import { changeSchema } from "../../lib/contract/access";
import { changeFeed } from "../../lib/server/changes/change-feed";
import { openApiDocument } from "../../lib/server/http/openapi";
import { streamResponse } from "../../lib/server/http/responses";
import { PEOPLE, route, type Route } from "../../lib/server/http/route";

export const systemRoutes = [
  route({
    method: "GET",
    path: "/health",
    summary: "Check that the server is ready: it can reach its database",
    roles: "public",
    response: z.object({ status: z.literal("ok") }),
    handle: ({ context }) => context.database.direct.query("SELECT 1").then(() => ({ status: "ok" as const })),
  }),
  route({
    method: "GET",
    path: "/health/live",
    summary: "Check that the server answers, whatever the state of its database",
    roles: "public",
    response: z.object({ status: z.literal("ok") }),
    handle: () => ({ status: "ok" as const }),
  }),
  route({
    method: "GET",
    path: "/events",
    summary: "Hear which runs change, as server-sent events",
    roles: PEOPLE,
    response: changeSchema,
    streams: ["text/event-stream"],
    handle: ({ context }) =>
      streamResponse(changeFeed(context.changes, context.signal), { "content-type": "text/event-stream" }),
  }),
];

export function openApiRoute(base: string, others: Route[]): Route {
  let document: Record<string, unknown> | undefined;
  const itself: Route = route({
    method: "GET",
    path: "/openapi.json",
    summary: "Read this description of the API",
    roles: "public",
    response: z.looseObject({}),
    handle: () => (document ??= openApiDocument(base, [...others, itself])),
  });
  return itself;
}
