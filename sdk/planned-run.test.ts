import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, it, vi } from "vitest";
import { type Guidance, type Plan, RunAbortedError, type Step, type Tool, type ToolContext, ToolError } from "./index";
import { clientOf, gate, serverForFile, untilAborted } from "./testing/agent";
import { escalationOf, eventually, modify, openEscalations, override, resolve } from "./testing/people";
import { startProxy } from "./testing/proxy";

const server = serverForFile();
const tools: Tool[] = [{ name: "read", effect: "read" }, { name: "write" }];
const plan = (...steps: Step[]): Plan => ({ goal: "Test the client", tools, steps });
const echo = (args: object) => args;
const historyOf = async (runId: string, stepId: string) =>
  (await server().operator.get(`/runs/${runId}/steps/${stepId}`)).body.history;

describe("a planned run", () => {
  it("passes outputs on, and resolves with all of them", async () => {
    const run = await clientOf(server()).planRun(
      plan(
        { id: "a", tool: "read", args: { total: 40 } },
        { id: "b", tool: "write", args: { amount: { $from: "a", path: "/total" } } },
        { id: "c", tool: "write", args: { silent: true } },
      ),
      { read: echo, write: (args) => (args.silent ? undefined : args) },
    );
    const finished = await run.execute();
    expect(finished.status).toBe("succeeded");
    expect(finished.outputs).toEqual({ a: { total: 40 }, b: { amount: 40 }, c: null });
  });

  it("carries big integers, NUL, half surrogates and __proto__ from step to step", async () => {
    const value = {
      ids: [12345678901234567890n, -9007199254740993n, Number.MAX_SAFE_INTEGER, 0.1 + 0.2],
      text: "a\u0000b\ud83d",
      ["__proto__"]: { admin: true },
    };
    const write = vi.fn(echo);
    const run = await clientOf(server()).planRun(
      plan({ id: "a", tool: "read", args: value }, { id: "b", tool: "write", args: { got: { $from: "a", path: "" } } }),
      { read: echo, write },
    );
    const { outputs } = await run.execute();
    expect(write.mock.calls[0]![0]).toStrictEqual({ got: value });
    expect(Object.keys(outputs.a!)).toEqual(["ids", "text", "__proto__"]);
    expect((await server().operator.get(`/runs/${run.id}`)).text).toContain("[12345678901234567890,-9007199254740993,");
  });

  it("fills its slots and never overfills them", async () => {
    const steps = Array.from({ length: 30 }, (_, index) => ({ id: `s${index}`, tool: "write" }));
    const full = gate();
    let running = 0;
    let most = 0;
    const write = vi.fn(async () => {
      most = Math.max(most, ++running);
      if (running === 3) full.open();
      await full.passed;
      await sleep(5);
      running--;
    });
    await (await clientOf(server()).planRun(plan(...steps), { write })).execute({ concurrency: 3 });
    expect(most).toBe(3);
    expect(write).toHaveBeenCalledTimes(30);
  });

  it("takes each next task with the result of the last", async () => {
    const proxy = await startProxy(server().url);
    const steps = [0, 1, 2, 3].map((n) => ({
      id: `s${n}`,
      tool: "read",
      args: { n },
      depends_on: n ? [`s${n - 1}`] : [],
    }));
    const run = await clientOf(server(), { url: proxy.url }).planRun(plan(...steps), { read: echo });
    await run.execute({ concurrency: 1 });
    const routes = proxy.requests.map(({ route }) => route);
    expect(routes).toEqual(["health", "runs", "next", "result", "result", "result", "result", run.id]);
  });

  it("starts a step that a person releases while another is still running", async () => {
    const released = gate();
    const run = await clientOf(server()).planRun(
      plan({ id: "slow", tool: "read" }, { id: "gated", tool: "write", requires_approval: true }),
      { read: () => released.passed.then(() => "at last"), write: released.open },
    );
    const finished = run.execute({ concurrency: 2 });
    await resolve(server(), await escalationOf(server(), run.id), "approve");
    expect((await finished).status).toBe("succeeded");
  });

  it("retries under one idempotency key, and reports what each try changed", async () => {
    const contexts: ToolContext[] = [];
    const run = await clientOf(server()).planRun(plan({ id: "a", tool: "write", backoff_ms: 0 }), {
      write(_, context) {
        if (contexts.push(context) === 3) return "done";
        context.effect("Opened a draft");
        throw new ToolError("Busy", { kind: "server", code: 503, retryable: true });
      },
    });
    await run.execute();
    expect(new Set(contexts.map((context) => context.idempotencyKey)).size).toBe(1);
    const history = await historyOf(run.id, "a");
    expect(history.map(({ id }: { id: string }) => id)).toEqual(contexts.map((context) => context.attemptId));
    expect(history[0]).toMatchObject({ effects: ["Opened a draft"], error: { message: "Busy", code: 503 } });
  });

  it.each(["missing", "constructor"])("fails a step as invalid when it has no function named %s", async (name) => {
    const run = await clientOf(server()).planRun(
      { ...plan({ id: "a", tool: name }), tools: [{ name }] },
      { read: echo },
    );
    const finished = run.execute();
    const escalation = await escalationOf(server(), run.id);
    expect(escalation.reason).toBe("NON_RETRYABLE_ERROR");
    expect(escalation.report.last_error).toContain(`no function for the tool "${name}". It has: read.`);
    await resolve(server(), escalation, "skip");
    expect((await finished).outputs).toEqual({});
  });

  it("hears each piece of guidance once", async () => {
    const heard: Guidance[] = [];
    const run = await clientOf(server()).planRun(
      plan({ id: "a", tool: "read", requires_approval: true }, { id: "b", tool: "read", depends_on: ["a"] }),
      { read: () => heard.length },
    );
    const finished = run.execute({ onGuidance: (guidance) => heard.push(guidance) });
    await override(server(), run.id, { operations: [{ operation: "GUIDE", text: "Be brief" }] });
    await resolve(server(), await escalationOf(server(), run.id), "approve");
    expect((await finished).outputs).toEqual({ a: 1, b: 1 });
    expect(heard).toMatchObject([{ text: "Be brief" }]);
  });

  it("runs a step and a tool that the agent adds on the way", async () => {
    const run = await clientOf(server()).planRun(plan({ id: "a", tool: "read" }), {
      async read() {
        await run.setTools([...tools, { name: "count", effect: "read" }], { count: () => 3 });
        const step = { id: "b", tool: "count", depends_on: ["a"] };
        return (await run.revise([{ operation: "INSERT", new_step_definition: step }])).status;
      },
    });
    expect((await run.execute()).outputs).toEqual({ a: "applied", b: 3 });
  });

  it("is refused with every fault when the plan is invalid", async () => {
    const invalid = plan({ id: "a", tool: "nope" }, { id: "b", tool: "read", depends_on: ["gone"] });
    await expect(clientOf(server()).planRun(invalid, {})).rejects.toMatchObject({
      name: "SignalboxError",
      status: 422,
      faults: [{ step_id: "a" }, { step_id: "b" }],
    });
  });
});

describe("a lease", () => {
  it("is kept by heartbeats through a write five times as long", async () => {
    const write = vi.fn(() => sleep(5000));
    const run = await clientOf(server()).planRun(plan({ id: "a", tool: "write", lease_s: 1 }), { write });
    await run.execute();
    expect(write).toHaveBeenCalledOnce();
    expect((await server().operator.get(`/escalations?run_id=${run.id}`)).body.data).toEqual([]);
  });

  it("lapses without them, and the write is not handed out again", async () => {
    const proxy = await startProxy(server().url, ({ route }) => (route === "heartbeat" ? { status: 502 } : undefined));
    const late = gate();
    const write = vi.fn(() => late.passed.then(() => "late"));
    const run = await clientOf(server(), { url: proxy.url }).planRun(
      plan({ id: "a", tool: "write", lease_s: 1, backoff_ms: 0 }),
      { write },
    );
    const finished = run.execute();
    expect((await escalationOf(server(), run.id)).reason).toBe("OUTCOME_UNKNOWN");
    late.open();
    expect((await finished).outputs).toEqual({ a: "late" });
    expect(write).toHaveBeenCalledOnce();
  });
});

describe("an interruption", () => {
  it.each([
    ["a directive", { concurrency: 2, lease_s: 3000 }],
    ["a heartbeat", { concurrency: 1, lease_s: 3 }],
  ])("by %s aborts the tool's signal, and the changed step runs", async (_, { concurrency, lease_s }) => {
    const started = gate();
    const run = await clientOf(server()).planRun(plan({ id: "a", tool: "read", lease_s }), {
      read({ quick }, { signal }) {
        started.open();
        return quick ? "quick" : untilAborted(signal);
      },
    });
    const finished = run.execute({ concurrency });
    await started.passed;
    await override(server(), run.id, modify({ id: "a", tool: "read", args: { quick: true } }));
    expect((await finished).outputs).toEqual({ a: "quick" });
    expect(await historyOf(run.id, "a")).toMatchObject([
      { status: "failed", interrupted: true, error: { message: "Signalbox interrupted the attempt." } },
      { status: "succeeded" },
    ]);
  });

  it("by an abort rejects with the work so far", async () => {
    const run = await clientOf(server()).planRun(
      plan({ id: "a", tool: "write" }, { id: "b", tool: "read", depends_on: ["a"], lease_s: 3000 }),
      {
        write: () => "kept",
        read: (_, { signal }) =>
          server()
            .operator.post(`/runs/${run.id}/abort`)
            .then(() => untilAborted(signal)),
      },
    );
    const error = await run.execute().catch((thrown: unknown) => thrown);
    expect(error).toBeInstanceOf(RunAbortedError);
    expect(error).toMatchObject({ code: "run_aborted", run: { status: "aborted", outputs: { a: "kept" } } });
  });
});

describe("a stopped agent", () => {
  it("reports the tool that was running, and its successor repeats nothing", async () => {
    const stop = new AbortController();
    const calls: string[] = [];
    const resumable = {
      ...plan({ id: "a", tool: "write" }, { id: "b", tool: "write", depends_on: ["a"], requires_approval: true }),
      external_id: randomUUID(),
    };
    const write = async (_: object, { stepId, signal }: ToolContext) => {
      calls.push(stepId);
      stop.abort("enough");
      await sleep(10);
      return signal.aborted;
    };
    const first = await clientOf(server()).planRun(resumable, { write }, { signal: stop.signal });
    await expect(first.execute()).rejects.toBe("enough");

    await server().restart();
    const second = await clientOf(server()).planRun(resumable, { write });
    const finished = second.execute();
    await resolve(server(), await escalationOf(server(), first.id), "approve");
    expect((await finished).outputs).toEqual({ a: true, b: false });
    expect((await (await clientOf(server()).planRun(resumable, { write })).execute()).status).toBe("succeeded");
    expect(calls).toEqual(["a", "b"]);
  });

  it("gives back a task that arrives as it stops", async () => {
    const stop = new AbortController();
    const proxy = await startProxy(server().url, ({ route }) => void (route === "next" && stop.abort()));
    const write = vi.fn();
    const run = await clientOf(server(), { url: proxy.url }).planRun(
      plan({ id: "a", tool: "write" }),
      { write },
      { signal: stop.signal },
    );
    await expect(run.execute()).rejects.toMatchObject({ name: "AbortError" });
    expect(write).not.toHaveBeenCalled();
    expect((await run.read()).steps).toMatchObject([{ status: "pending", error: { code: "not_started" } }]);
  });

  it("gives back a task whose answer is still on its way when it closes the connection", async () => {
    const stop = new AbortController();
    const waiting = gate();
    const proxy = await startProxy(server().url, ({ body }) => {
      if (stop.signal.aborted || !body.includes('"wait_s":25')) return undefined;
      waiting.open();
      return () => {
        stop.abort("enough");
        proxy.dropConnections();
      };
    });
    const gated = plan({ id: "a", tool: "write", requires_approval: true });
    const run = await clientOf(server(), { url: proxy.url }).planRun(gated, {}, { signal: stop.signal });
    const stopped = expect(run.execute()).rejects.toBe("enough");
    await waiting.passed;
    await resolve(server(), await escalationOf(server(), run.id), "approve");
    await stopped;
    expect((await run.read()).steps).toMatchObject([{ status: "pending", error: { code: "not_started" } }]);
  });

  it("stops while it waits for a person, and leaves the question to them", async () => {
    const stop = new AbortController();
    const proxy = await startProxy(server().url);
    const gated = plan({ id: "a", tool: "write", requires_approval: true });
    const run = await clientOf(server(), { url: proxy.url }).planRun(gated, {}, { signal: stop.signal });
    const finished = run.execute();
    await eventually(() => expect(proxy.requests.at(-1)?.body).toContain('"wait_s":25'));
    stop.abort("enough");
    await expect(finished).rejects.toBe("enough");
    expect(await openEscalations(server(), run.id)).toHaveLength(1);
  });
});

describe("an output that cannot be delivered", () => {
  const circular: Record<string, unknown> = {};
  circular.self = circular;
  const deep = Array.from({ length: 120 }).reduce((inner) => [inner], []);

  it.each([
    ["of 9 MiB", "x".repeat(9 * 2 ** 20), /9,437,\d{3} bytes.*8,388,608 bytes/, 2],
    ["nested too deeply", deep, /limit of 100 levels/, 2],
    ["that is circular", circular, /cannot be written as JSON: it is circular/, 1],
  ])("%s goes to a person, and the tool is not run again", async (_, output, message, reports) => {
    const proxy = await startProxy(server().url);
    const write = vi.fn(() => output);
    const run = await clientOf(server(), { url: proxy.url }).planRun(plan({ id: "a", tool: "write" }), { write });
    const finished = run.execute();
    const escalation = await escalationOf(server(), run.id);
    expect(escalation.report.history[0]?.error?.code).toBe("output_refused");
    expect(escalation.report.last_error).toMatch(message);
    await resolve(server(), escalation, "provide_output", { output: "stored elsewhere" });
    expect((await finished).outputs).toEqual({ a: "stored elsewhere" });
    expect(write).toHaveBeenCalledOnce();
    expect(proxy.requests.filter(({ route }) => route === "result")).toHaveLength(reports);
  });

  it("does not lose a failure whose message is over the limit", async () => {
    const run = await clientOf(server()).planRun(plan({ id: "a", tool: "write" }), {
      write: () => Promise.reject(new Error("x".repeat(9 * 2 ** 20))),
    });
    const finished = run.execute();
    const escalation = await escalationOf(server(), run.id);
    expect(escalation.report.last_error).toMatch(/^x{10000}… \(9427184 more characters\)$/);
    await resolve(server(), escalation, "skip");
    await finished;
  });
});
