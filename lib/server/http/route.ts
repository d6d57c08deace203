import type { z } from "zod";
import { PERSON_ROLES, type Actor, type Role } from "../../core/actor";
import type { Json } from "../../core/json";
import type { Fault } from "../../core/refusal";
import type { SqlTx, Tx } from "../database/database";
import type { Services } from "../services";

export const AGENTS: readonly Role[] = ["agent"];
export const PEOPLE: readonly Role[] = PERSON_ROLES;
export const PEOPLE_AND_AGENTS: readonly Role[] = [...PERSON_ROLES, "agent"];
export const DECIDERS: readonly Role[] = ["operator", "reviewer", "admin"];
export const REVIEWERS: readonly Role[] = ["reviewer", "admin"];
export const AUDITORS: readonly Role[] = ["auditor", "admin"];
export const ADMINS: readonly Role[] = ["admin"];

export interface PublicContext extends Services {
  /** Aborts when the client has gone, and at shutdown. */
  signal: AbortSignal;
}

export interface Context extends PublicContext {
  actor: Actor;
  /**
   * One transaction, whose result is what the handler returns. Under an Idempotency-Key that answer is stored in the
   * same transaction, unless `final` says that the handler will go on.
   */
  commit: Commit<Tx>;
  /** The same without Prisma, which is all that a change to a run needs. */
  commitDirect: Commit<SqlTx>;
}

export type Commit<Within> = <T>(
  work: (tx: Within) => Promise<T>,
  options?: { final?: (result: T) => boolean },
) => Promise<T>;

export class Answer<Body> {
  constructor(
    readonly status: number,
    readonly body: Body,
  ) {}
}

/** For a route whose status varies. */
export function answer<Body>(status: number, body: Body): Answer<Body> {
  return new Answer(status, body);
}

type Access = readonly Role[] | "public";
type ParamNames<Path> = Path extends `${string}{${infer Name}}${infer Rest}` ? Name | ParamNames<Rest> : never;
type Reply<Body> = Body | Answer<Body> | Response;

interface Call<Params, Query, Body, Roles> {
  params: Params;
  query: Query;
  body: Body;
  context: Roles extends "public" ? PublicContext : Context;
  request: Request;
}

interface Definition<Path, Roles, Query, Body, Result, Input> {
  method: "GET" | "POST" | "PUT";
  path: Path;
  summary: string;
  roles: Roles;
  query?: Query;
  body?: Body;
  response: z.ZodType<Result>;
  /** The status of success, 200 by default. Of a list, the first is used unless the handler returns an `answer`. */
  status?: number | number[];
  /** The media types of a handler that returns a Response. `response` then describes one message or line. */
  streams?: string[];
  /** The request or the answer holds a secret: it is not masked, and what an Idempotency-Key stores is encrypted. */
  secret?: boolean;
  /**
   * All that the handler does is in its commits, so a repeat is found out there and rolled back, with no look ahead.
   * An answer that no commit calls final, such as that of a wait which ran out, is not kept.
   */
  atomic?: boolean;
  handle: (call: Input) => Reply<NoInfer<Result>> | Promise<Reply<NoInfer<Result>>>;
  /** Brings a stored answer up to date before it is sent again. */
  replay?: (stored: NoInfer<Result>, call: Input) => NoInfer<Result> | Promise<NoInfer<Result>>;
  /** The run whose content a stored answer holds. By default, the id in `/runs/{id}`, or else the answer's `run_id`. */
  runId?: (answer: NoInfer<Result>, call: Input) => string | null;
  /** More faults, for a body that has failed its schema. */
  explain?: (rawBody: Json, context: Services) => Fault[];
}

export type RouteCall = Call<Record<string, string>, unknown, unknown, Access>;
export type Route = Definition<string, Access, z.ZodType, z.ZodType, unknown, RouteCall>;

export function route<
  Path extends string,
  Roles extends Access,
  Result,
  Query extends z.ZodType = z.ZodUndefined,
  Body extends z.ZodType = z.ZodUndefined,
>(
  definition: Definition<
    Path,
    Roles,
    Query,
    Body,
    Result,
    Call<Record<ParamNames<Path>, string>, z.output<Query>, z.output<Body>, Roles>
  >,
): Route {
  return definition as unknown as Route;
}

export function statusesOf({ status = 200 }: Route): number[] {
  return [status].flat();
}

export function toAnswer(route: Route, result: unknown): Answer<unknown> {
  return result instanceof Answer ? result : answer(statusesOf(route)[0] ?? 200, result);
}
