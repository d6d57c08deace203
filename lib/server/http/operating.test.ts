import { afterEach, beforeAll, expect, test, vi } from "vitest";
import { z } from "zod";
import { Signalbox } from "../../../sdk";
import { startRun } from "../../../test/support/api-kit";
import { startScriptedModel, type ScriptedModel } from "../../../test/support/scripted-model";
import { startTestServer, type TestServer } from "../../../test/support/server";
import { AGENTS, route } from "./route";

const TOKEN = "a-token-for-metrics";
const LIMIT = 20;
const broken = route({
  method: "GET",
  path: "/broken/{id}",
  summary: "Fail",
  roles: AGENTS,
  response: z.null(),
  handle: () => Promise.reject(new Error("It broke")),
});

let model: ScriptedModel;
let server: TestServer;
beforeAll(async () => {
  model = await startScriptedModel();
  const env = {
    SIGNALBOX_METRICS_TOKEN: TOKEN,
    SIGNALBOX_MAX_REQUESTS_PER_S: String(LIMIT),
    SIGNALBOX_MAX_MODEL_CALLS: "1",
    OPENAI_BASE_URL: model.baseUrl,
    SIGNALBOX_MODEL: "small",
  };
  server = await startTestServer({ env, routes: [broken] });
  return () => Promise.all([server.stop(), model.close()]);
});
afterEach(() => void vi.restoreAllMocks());

const bearing = (token: string) => ({ headers: { authorization: `Bearer ${token}` } });
const scrape = async () => (await fetch(`${server.url}/metrics`, bearing(TOKEN))).text();

test("an answer and its log lines carry one id, which a proxy may give", async () => {
  const written = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  server.services.log.level = "info";
  const { headers } = await server.agent.get("/broken/1?q=private", undefined, { "x-request-id": "from-proxy" });
  await vi.waitUntil(() => written.mock.calls.length === 2);
  server.services.log.level = "error";
  expect(headers.get("x-request-id")).toBe("from-proxy");
  expect(written.mock.calls.map(([line]) => JSON.parse(String(line)))).toMatchObject([
    { request_id: "from-proxy", err: { message: "It broke" } },
    { request_id: "from-proxy", route: "/api/v1/broken/{id}", status: 500, actor_id: expect.any(String) },
  ]);
  expect(written.mock.calls.join()).not.toContain("private");

  const odd = await server.anonymous.get("/nowhere", undefined, { "x-request-id": 'not "an" id' });
  expect(odd.headers.get("x-request-id")).toMatch(/^[\da-f-]{36}$/);
});

test("metrics and backups open to no role, and the metrics' token to nothing else", async () => {
  const statusOf = async (path: string, token: string) => (await fetch(server.url + path, bearing(token))).status;
  for (const path of ["/metrics", "/backup"]) {
    for (const token of ["", "null", server.admin.token]) expect(await statusOf(path, token)).toBe(401);
  }
  for (const path of ["/backup", "/api/v1/runs"]) expect(await statusOf(path, TOKEN)).toBe(401);
});

test("metrics count requests by route, waiting work, and the model's calls, of which only so many run", async () => {
  const run = await startRun(server, { steps: [{ id: "a", tool: "look", requires_approval: true }] });
  await run.next();
  let release: (reply: { json: object }) => void;
  const held = new Promise<{ json: object }>((resolve) => (release = resolve));
  model.always("connection-test", () => held);
  const tests = Promise.all([server.admin.post("/model/test"), server.admin.post("/model/test")]);
  await vi.waitFor(async () => expect(await scrape()).toContain('signalbox_model_calls{state="waiting"} 1'), 10_000);
  await vi.waitFor(() => expect(model.requests).toHaveLength(1), 10_000);
  release!({ json: { ready: true } });
  await tests;

  const text = await scrape();
  expect(text.split("\n")).toEqual(
    expect.arrayContaining([
      'signalbox_http_request_duration_seconds_count{method="POST",route="/api/v1/runs/{id}/next",status="200"} 1',
      'signalbox_model_call_duration_seconds_count{outcome="ok"} 2',
      'signalbox_runs{status="waiting"} 1',
      'signalbox_escalations{status="open"} 1',
      'signalbox_jobs_due{queue="draft-patch"} 0',
      "signalbox_database_up 1",
    ]),
  );
  expect(text).not.toContain(run.id);
});

test("a key past its limit is told when to come back, which holds up neither other keys nor its results", async () => {
  const run = await startRun(server, { steps: [{ id: "a", tool: "look" }] });
  const task = await run.take();
  const clock = vi.spyOn(performance, "now").mockReturnValue(performance.now() + 60_000);
  const replies = await Promise.all(Array.from({ length: LIMIT + 2 }, () => server.agent.get("/me")));
  const refused = replies.filter(({ status }) => status !== 200);
  expect(refused.map(({ status, body, headers }) => [status, body.code, headers.get("retry-after")])).toEqual(
    Array(2).fill([429, "rate_limited", "1"]),
  );
  expect((await server.otherAgent.get("/me")).status).toBe(200);
  await run.succeed(task);

  const onRetry = vi.fn(() => clock.mockRestore());
  const client = new Signalbox({ url: server.url, key: server.agent.token, onRetry });
  const plan = { goal: "Look", tools: [{ name: "look" }], steps: [{ id: "a", tool: "look" }] };
  expect((await (await client.planRun(plan, { look: () => 1 })).execute()).status).toBe("succeeded");
  expect(onRetry.mock.calls).toMatchObject([[{ code: "rate_limited", retryAfterSeconds: 1 }]]);
});
