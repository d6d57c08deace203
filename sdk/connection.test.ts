import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { Connection } from "./connection";
import { type Plan, Signalbox } from "./index";
import { clientOf, gate, serverForFile } from "./testing/agent";
import { escalationOf, eventually, resolve } from "./testing/people";
import { startProxy } from "./testing/proxy";

const server = serverForFile();
const plan: Plan = {
  goal: "Write twice",
  tools: [{ name: "write" }],
  steps: [
    { id: "a", tool: "write" },
    { id: "b", tool: "write", depends_on: ["a"] },
  ],
};

async function silentServer() {
  const silent = createServer();
  await once(silent.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    silent.close();
    silent.closeAllConnections();
  });
  return { silent, url: `http://127.0.0.1:${(silent.address() as AddressInfo).port}` };
}

describe("at the start", () => {
  it("takes its settings from the environment, and names one that is missing", async () => {
    onTestFinished(() => void vi.unstubAllEnvs());
    vi.stubEnv("SIGNALBOX_URL", "localhost:3000").stubEnv("SIGNALBOX_KEY", "");
    expect(() => new Signalbox()).toThrow(/Set SIGNALBOX_URL/);
    vi.stubEnv("SIGNALBOX_URL", `${server().url}/`);
    expect(() => new Signalbox()).toThrow(/Set SIGNALBOX_KEY/);
    vi.stubEnv("SIGNALBOX_KEY", `${server().agent.token}\n`);
    expect((await (await new Signalbox().planRun(plan, {})).read()).status).toBe("running");
  });

  it("says so when nothing listens", async () => {
    const { silent, url } = await silentServer();
    await once(silent.close(), "close");
    await expect(clientOf(server(), { url }).planRun(plan, {})).rejects.toMatchObject({
      code: "unreachable",
      message: expect.stringMatching(`^Cannot reach Signalbox at ${url}: .*ECONNREFUSED`),
    });
  });

  it("does not hang on a server that never answers", async () => {
    const { url } = await silentServer();
    await expect(clientOf(server(), { url }).planRun(plan, {})).rejects.toThrow(/no answer in 3 s/);
  });

  it("says so when the address is something else", async () => {
    const { url } = await startProxy(server().url, () => ({ status: 200, headers: { "content-type": "text/html" } }));
    await expect(clientOf(server(), { url }).planRun(plan, {})).rejects.toMatchObject({ code: "unexpected_answer" });
  });

  it("passes on the refusal of a wrong key", async () => {
    await expect(clientOf(server(), { key: "wrong" }).planRun(plan, {})).rejects.toMatchObject({ status: 401 });
  });
});

describe("on a bad line", () => {
  it("asks the server at every check, since an outage may begin just after an answer", async () => {
    const proxy = await startProxy(server().url);
    const connection = new Connection(proxy.url, server().agent.token);
    await connection.check();
    await connection.check();
    expect(proxy.requests.map(({ route }) => route)).toEqual(["health", "health"]);
  });

  it("loses and doubles nothing when the first answer to every request is lost", async () => {
    const seen = new Set<string>();
    const proxy = await startProxy(server().url, ({ key }) =>
      seen.has(key) || !seen.add(key) ? undefined : "lose answer",
    );
    const calls: string[] = [];
    const signalbox = clientOf(server(), { url: proxy.url });
    const write = (_: object, { stepId }: { stepId: string }) => calls.push(stepId);

    const goal = "Lose answers";
    expect((await (await signalbox.planRun({ ...plan, goal }, { write })).execute()).outputs).toEqual({ a: 1, b: 2 });
    const open = await signalbox.openRun({ goal, tools: plan.tools }, { write });
    expect(await open.call({ call_id: "c", tool: "write" })).toMatchObject({ output: 3 });
    await open.finish();

    expect(calls).toEqual(["a", "b", "c"]);
    expect((await server().operator.get("/runs?q=Lose answers")).body.data).toHaveLength(2);
  });

  it("sends a result again, under one key, through 429 and 5xx", async () => {
    const statuses = [429, 502, 503, 504];
    const proxy = await startProxy(server().url, ({ route }) => {
      const status = route === "result" ? statuses.shift() : undefined;
      return status ? { status } : undefined;
    });
    const onRetry = vi.fn();
    const run = await clientOf(server(), { url: proxy.url, onRetry }).planRun(plan, { write: () => "ok" });
    await run.execute();
    const keys = proxy.requests.filter(({ route }) => route === "result").map(({ key }) => key);
    expect(new Set(keys.slice(0, 5)).size).toBe(1);
    expect(onRetry.mock.calls.map(([error]) => error.status)).toEqual([429, 502, 503, 504]);
  });

  it("sits out a Retry-After, and can be stopped meanwhile", async () => {
    const stop = new AbortController();
    const proxy = await startProxy(server().url, ({ route }) =>
      route === "runs" ? { status: 429, headers: { "retry-after": "3600" } } : undefined,
    );
    const onRetry = () => void setTimeout(() => stop.abort("enough"), 1000);
    const starting = clientOf(server(), { url: proxy.url, onRetry }).planRun(plan, {}, { signal: stop.signal });
    await expect(starting).rejects.toBe("enough");
    expect(proxy.requests.map(({ route }) => route)).toEqual(["health", "runs"]);
  });

  it("gives up on a request that keeps ending in 500", async () => {
    const proxy = await startProxy(server().url, ({ route }) => (route === "next" ? { status: 500 } : undefined));
    const run = await clientOf(server(), { url: proxy.url }).planRun(plan, {});
    await expect(run.execute()).rejects.toMatchObject({ status: 500 });
    expect(proxy.requests.filter(({ route }) => route === "next")).toHaveLength(4);
  });

  it("keeps waiting for an approval across a dropped long poll and a restart of the server", async () => {
    const proxy = await startProxy(server().url);
    const longPolls = () => proxy.requests.filter(({ body }) => body.includes('"wait_s":25')).length;
    const write = vi.fn();
    const gated = { ...plan, steps: [{ id: "a", tool: "write", requires_approval: true }] };
    const run = await clientOf(server(), { url: proxy.url }).planRun(gated, { write });
    const finished = run.execute();
    const escalation = await escalationOf(server(), run.id);

    await eventually(() => expect(longPolls()).toBe(1));
    proxy.dropConnections();
    await eventually(() => expect(longPolls()).toBe(2));
    await server().restart();

    expect(write).not.toHaveBeenCalled();
    await resolve(server(), escalation, "approve");
    await finished;
    expect(write).toHaveBeenCalledOnce();
  });

  it("limits the start of a call to timeoutMs, but not a wait for a person", async () => {
    let down = false;
    const proxy = await startProxy(server().url, () => (down ? { status: 503 } : undefined));
    const write = vi.fn(() => "written");
    const signalbox = clientOf(server(), { url: proxy.url });
    const run = await signalbox.openRun({ goal: "Outlast", tools: plan.tools }, { write }, { timeoutMs: 1000 });
    const waiting = gate();
    const gated = run.call({ call_id: "a", tool: "write", requires_approval: true }, { onWait: waiting.open });
    await waiting.passed;
    down = true;
    proxy.dropConnections();
    const failure = { code: "unreachable", message: expect.stringContaining("503") };
    await expect(run.call({ call_id: "b", tool: "write" })).rejects.toMatchObject(failure);
    down = false;
    await resolve(server(), await escalationOf(server(), run.id), "approve");
    expect([(await gated).text, write.mock.calls.length]).toEqual(["written", 1]);
  });

  it("holds a finished tool's result until the server is back", async () => {
    const [started, down, missed] = [gate(), gate(), gate()];
    const write = vi.fn(async () => {
      started.open();
      await down.passed;
      return "kept";
    });
    const run = await clientOf(server(), { onRetry: missed.open }).planRun(plan, { write });
    const finished = run.execute({ concurrency: 1 });
    await started.passed;
    await server().restart(() => {
      down.open();
      return missed.passed;
    });
    expect((await finished).outputs).toEqual({ a: "kept", b: "kept" });
    expect(write).toHaveBeenCalledTimes(2);
  });
});
