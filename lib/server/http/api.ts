import { Hono } from "hono";
import type { z } from "zod";
import type { Actor, Role } from "../../core/actor";
import { name } from "../../core/fields";
import type { Json } from "../../core/json";
import { faultsFromZod, invalid, Refusal, type Fault } from "../../core/refusal";
import { authenticate } from "../access/authenticate";
import { recordRefusal } from "../access/refusals";
import { requireSameOrigin } from "../access/same-origin";
import { isBadValue, isConnectionLost } from "../database/failures";
import { maskAnswer } from "../privacy/mask-answer";
import type { Services } from "../services";
import { answerOnce } from "./idempotency";
import type { Observed } from "./observe";
import { createRateLimit } from "./rate-limit";
import { readBody } from "./read-body";
import { jsonResponse, problemResponse, refusalResponse } from "./responses";
import { toAnswer, type Context, type PublicContext, type Route } from "./route";
import { readUpload, uploadBody, type Upload } from "./upload";

/** Routes by the path that they are mounted under. */
export type RouteTable = Record<string, Route[]>;
export type Api = (request: Request, signal: AbortSignal, observed?: Observed) => Promise<Response>;

/** `ownerToken` admits the command line, as an admin. */
export function createApi(table: RouteTable, services: Services, ownerToken: string): Api {
  const app = new Hono<{ Bindings: { context: PublicContext; observed: Observed } }>();
  const limitRate = createRateLimit(services.settings.requestsPerS);

  async function identify(route: Route, request: Request): Promise<Actor | null> {
    if (route.roles === "public") {
      requireSameOrigin(request, services.settings);
      return null;
    }
    limitRate(route, request.headers);
    return authenticate(request, services, ownerToken);
  }

  for (const [base, routes] of Object.entries(table)) {
    for (const route of routes) {
      const path = base + route.path;
      app.on(route.method, path.replaceAll(/\{(\w+)\}/g, ":$1"), async ({ req, env }) => {
        let actor: Actor | null = null;
        env.observed.route = path;
        try {
          actor = await identify(route, req.raw);
          env.observed.actorId = actor?.id;
          if (actor) requireRole(route, actor);
          const result = await callRoute(route, req.raw, req.param(), actor, env.context);
          if (result instanceof Response) return result;
          const { status, body } = toAnswer(route, result);
          const isMasked = actor !== null && actor.type !== "agent" && !route.secret;
          return jsonResponse(status, isMasked ? await maskAnswer(services.database, body, req.param()) : body);
        } catch (error) {
          if (error instanceof Refusal) await recordRefusal(env.context, actor, route, error);
          throw error;
        }
      });
    }
  }
  app.notFound(({ req }) =>
    problemResponse(404, "unknown_route", `There is no ${req.method} ${req.path}. See /api/v1/openapi.json.`),
  );
  app.onError((error, { req, env }) => failureResponse(error, req.raw, env.context));
  return async (request, signal, observed = { log: services.log }) =>
    app.fetch(request, { observed, context: { ...services, signal, log: observed.log } });
}

function requireRole({ roles }: Route, { role }: Actor): void {
  if (roles === "public" || roles.includes(role as Role)) return;
  throw new Refusal(
    "forbidden",
    "forbidden",
    `The role ${role} may not do this. It takes one of: ${roles.join(", ")}.`,
  );
}

async function callRoute(
  route: Route,
  request: Request,
  params: Record<string, string>,
  actor: Actor | null,
  services: PublicContext,
): Promise<unknown> {
  const { limits } = services.settings;
  if (route.body !== uploadBody) {
    const rawBody = route.method === "GET" ? {} : await readBody(request, limits);
    return handleRequest(route, { request, params, actor, services, rawBody });
  }
  const upload = await readUpload(request, limits.importBytes);
  let result: unknown;
  try {
    return (result = await handleRequest(route, { request, params, actor, services, rawBody: upload.sha256, upload }));
  } finally {
    if (!(result instanceof Response)) await upload.file.close();
  }
}

interface Received {
  request: Request;
  params: Record<string, string>;
  actor: Actor | null;
  services: PublicContext;
  /** What an Idempotency-Key is bound to. */
  rawBody: Json;
  upload?: Upload;
}

async function handleRequest(
  route: Route,
  { request, params, actor, services, rawBody, upload }: Received,
): Promise<unknown> {
  if (!Object.values(params).every((value) => name.safeParse(value).success)) {
    throw new Refusal("not_found", "not_found", "Nothing has the id that this path names.");
  }
  const query = route.query && checked(route.query, queryOf(request), "invalid_query");
  const body =
    upload ?? (route.body && checked(route.body, rawBody, "invalid_body", () => route.explain?.(rawBody, services)));
  if (!actor) return route.handle({ params, query, body, request, context: services });

  const { transaction, direct } = services.database;
  const context: Context = { ...services, actor, commit: transaction, commitDirect: direct.transaction };
  const call = { params, query, body, request, context };
  const key = route.method === "POST" && request.headers.get("idempotency-key");
  return key ? answerOnce(route, key, rawBody, call) : route.handle(call);
}

/** An empty parameter counts as absent, and a repeated one as a list with commas. */
function queryOf(request: Request): Json {
  const parameters = new URL(request.url).searchParams;
  const entries = [...new Set(parameters.keys())].map((key) => [key, parameters.getAll(key).join()] as const);
  return Object.fromEntries(entries.filter(([, value]) => value !== ""));
}

function checked(schema: z.ZodType, value: Json, code: string, moreFaults?: () => Fault[] | undefined): unknown {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  throw invalid(code, [...faultsFromZod(result.error), ...(moreFaults?.() ?? [])]);
}

async function failureResponse(error: Error, request: Request, context: PublicContext): Promise<Response> {
  const { database, log, signal } = context;
  if (error instanceof Refusal) return refusalResponse(error);
  if (request.method === "GET" && isBadValue(error)) {
    return problemResponse(422, "invalid_query", "A value in the query or the cursor is out of range.");
  }
  if (signal.aborted) return problemResponse(503, "interrupted", "The request was cut short. Send it again.");
  // Better Auth hides the cause of its errors, so the database is also asked.
  if (isConnectionLost(error) || !(await database.query("SELECT 1").catch(() => false))) {
    log.warn(`The database cannot be reached: ${error.message.trim()}`);
    return problemResponse(503, "database_unavailable", "Signalbox cannot reach its database. Try again shortly.");
  }
  log.error({ err: error, method: request.method, path: new URL(request.url).pathname }, "A request failed");
  return problemResponse(500, "internal_error", "Signalbox failed to handle the request. Its log has the cause.");
}
