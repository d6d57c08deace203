import { beforeAll, describe } from "vitest";
import { z } from "zod";
import { routeTable } from "../../app/api";
import { SYSTEM, type PersonRole } from "../../lib/core/actor";
import { parseJson, stringifyJson } from "../../lib/core/json";
import { addAgent } from "../../lib/server/access/agents";
import { addUser } from "../../lib/server/access/users";
import { statusesOf, toAnswer, type Route } from "../../lib/server/http/route";
import { startServer } from "../../lib/server/http/server";
import type { Services } from "../../lib/server/services";
import { readSettings } from "../../lib/server/settings";
import { createClient, type Client } from "./client";
import { anyDatabase, createStore, hasPostgres, type DatabaseKind } from "./stores";

type Caller = "agent" | "otherAgent" | PersonRole | "otherReviewer" | "anonymous";

export interface TestServer extends Record<Caller, Client> {
  database: DatabaseKind;
  url: string;
  readonly ownerToken: string;
  readonly services: Services;
  /** Stops, runs `whileDown`, and starts again on the same store and port. */
  restart(whileDown?: () => Promise<unknown>): Promise<void>;
  stop(): Promise<void>;
}

export interface TestServerOptions {
  database?: DatabaseKind;
  /** The only settings that the server sees: it reads none from the real environment. */
  env?: Record<string, string>;
  /** More routes under /api/v1. */
  routes?: Route[];
}

/** The API in this process, over real HTTP and on a store of its own. */
export async function startTestServer(options: TestServerOptions = {}): Promise<TestServer> {
  const { database = anyDatabase, env, routes: extra = [] } = options;
  const store = await createStore(database);
  const table = { ...routeTable, "/api/v1": [...routeTable["/api/v1"]!, ...extra] };
  const routes = Object.fromEntries(Object.entries(table).map(([base, list]) => [base, list.map(checkingAnswers)]));
  const start = (PORT: string) => {
    const settings = readSettings({ SIGNALBOX_LOG_LEVEL: "error", ...store.env, ...env, PORT });
    return startServer({ settings, host: "127.0.0.1", routes });
  };
  let running = await start("0");
  const { url } = running;

  const clients = await running.services.database.transaction(async (tx) => {
    const agent = async (name: string) => createClient(url, (await addAgent(tx, SYSTEM, name)).key);
    const person = async (role: PersonRole, name: string = role) =>
      createClient(url, (await addUser(tx, SYSTEM, { email: `${name}@example.com`, role, token: true }, url)).token!);
    return {
      agent: await agent("agent"),
      otherAgent: await agent("other-agent"),
      operator: await person("operator"),
      reviewer: await person("reviewer"),
      otherReviewer: await person("reviewer", "other-reviewer"),
      auditor: await person("auditor"),
      admin: await person("admin"),
      anonymous: createClient(url),
    };
  });

  return {
    ...clients,
    database,
    url,
    get ownerToken() {
      return running.ownerToken;
    },
    get services() {
      return running.services;
    },
    async restart(whileDown) {
      await running.stop();
      await whileDown?.();
      running = await start(new URL(url).port);
    },
    async stop() {
      await running.stop();
      await store.remove();
    },
  };
}

type Suite = (getServer: () => TestServer, database: DatabaseKind) => void;
type SuiteOptions = Omit<TestServerOptions, "database"> | (() => Omit<TestServerOptions, "database">);

/** Runs a suite once on each database, with one server for the whole suite. */
export function describeOnDatabases(name: string, suite: Suite, options: SuiteOptions = {}): void {
  for (const database of ["embedded", "postgres"] as const) describeOn(database, name, suite, options);
}

/** Runs a suite that is not about the store, with one server for the whole suite. */
export function describeOnAnyDatabase(name: string, suite: Suite, options: SuiteOptions = {}): void {
  describeOn(anyDatabase, name, suite, options);
}

function describeOn(database: DatabaseKind, name: string, suite: Suite, options: SuiteOptions): void {
  describe.skipIf(database === "postgres" && !hasPostgres)(`${name} (${database})`, () => {
    let server: TestServer;
    beforeAll(async () => {
      server = await startTestServer({ ...(typeof options === "function" ? options() : options), database });
      return () => server.stop();
    });
    suite(() => server, database);
  });
}

/** Turns an answer that is off its route's schema or statuses into a 500, whichever client asked. */
function checkingAnswers(route: Route): Route {
  return {
    ...route,
    async handle(call) {
      const result = await route.handle(call);
      if (result instanceof Response) return result;
      const { status, body } = toAnswer(route, result);
      const { error } = route.response.safeParse(parseJson(stringifyJson(body)));
      if (error) throw new Error(`${route.method} ${route.path} answered off its schema:\n${z.prettifyError(error)}`);
      if (!statusesOf(route).includes(status)) throw new Error(`${route.path} does not list ${status} in its status`);
      return result;
    },
  };
}
