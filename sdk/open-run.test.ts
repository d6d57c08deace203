import { randomUUID } from "node:crypto";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { RunAbortedError, type Tool, ToolError, type ToolFunctions } from "./index";
import { clientOf, gate, serverForFile, untilAborted } from "./testing/agent";
import { escalationOf, modify, openEscalations, override, resolve } from "./testing/people";

const server = serverForFile();
const tools: Tool[] = [
  { name: "read", effect: "read", input_schema: { type: "object", properties: { id: { type: "integer" } } } },
  { name: "write" },
  { name: "pay", effect: "financial", requires_approval: true },
];
const open = (functions: ToolFunctions = {}, external_id?: string, signal?: AbortSignal) =>
  clientOf(server()).openRun({ goal: "Test the client", tools, external_id }, functions, { signal });
const payment = { call_id: "c1", tool: "pay", args: { amount: 100 } };

describe("a call", () => {
  it("runs once, and gives a restarted agent the same outcome", async () => {
    const write = vi.fn(({ id }) => ({ id, at: new Date(0) }));
    const externalId = randomUUID();
    const call = { call_id: "c1", tool: "write", args: { id: 3544790567247868102n } };
    const first = await (await open({ write }, externalId)).call(call);
    expect(first).toEqual({
      status: "succeeded",
      output: { id: 3544790567247868102n, at: "1970-01-01T00:00:00.000Z" },
      text: '{"id":3544790567247868102,"at":"1970-01-01T00:00:00.000Z"}',
      guidance: [],
    });
    expect(await (await open({ write }, externalId)).call(call)).toEqual(first);
    expect(write).toHaveBeenCalledOnce();
  });

  it("takes a function of its own in place of the run's", async () => {
    const run = await open({ read: () => "the run's" });
    const outcome = await run.call({ call_id: "c1", tool: "read" }, { functions: { read: () => "its own" } });
    expect(outcome.text).toBe("its own");
  });

  it("hands an ordinary error back, and calls a person at the third", async () => {
    const read = vi.fn(() => Promise.reject(new ToolError("No such order", { kind: "invalid" })));
    const run = await open({ read });
    const call = { call_id: "c1", tool: "read" };
    expect(await run.call(call)).toMatchObject({ status: "failed", text: "The call failed: No such order" });
    expect(await run.call(call)).toMatchObject({ status: "failed", error: { kind: "invalid" } });
    const third = run.call(call);
    await resolve(server(), await escalationOf(server(), run.id), "provide_output", { output: { id: 7 } });
    expect(await third).toMatchObject({ status: "succeeded", output: { id: 7 } });
    expect(read).toHaveBeenCalledTimes(3);
  });

  it("waits for a person after a write timed out, and runs again only on their word", async () => {
    const write = vi.fn().mockRejectedValueOnce(new DOMException("Too slow", "TimeoutError")).mockReturnValue("sent");
    const run = await open({ write });
    const outcome = run.call({ call_id: "c1", tool: "write" });
    const escalation = await escalationOf(server(), run.id);
    expect(escalation.reason).toBe("OUTCOME_UNKNOWN");
    expect(write).toHaveBeenCalledOnce();
    await resolve(server(), escalation, "retry");
    expect(await outcome).toMatchObject({ status: "succeeded", output: "sent" });
  });

  it("gives the recorded error when a write that may have happened is repeated", async () => {
    const write = vi.fn(() => Promise.reject(new Error("Half done")));
    const run = await open({ write });
    await run.call({ call_id: "c1", tool: "write" });
    expect(await run.call({ call_id: "c1", tool: "write" })).toMatchObject({ error: { message: "Half done" } });
    expect(write).toHaveBeenCalledOnce();
  });

  it.each([
    ["an unknown tool", { tool: "invented" }, /invented/],
    ["bad arguments", { tool: "read", args: { id: "seven" } }, /integer/],
    ["huge arguments", { tool: "write", args: { text: "x".repeat(9 * 2 ** 20) } }, /over the limit/],
  ])("with %s fails in words that a model can act on", async (_, call, text) => {
    const outcome = await (await open()).call({ call_id: "c1", ...call });
    expect(outcome).toMatchObject({ status: "failed", error: { kind: "invalid" }, text: expect.stringMatching(text) });
  });

  it("goes to a person when it is given up in the middle of a write", async () => {
    const giveUp = new AbortController();
    const run = await open({
      write(_, { signal }) {
        giveUp.abort("gave up");
        return untilAborted(signal);
      },
    });
    await expect(run.call({ call_id: "c1", tool: "write" }, { signal: giveUp.signal })).rejects.toBe("gave up");
    expect(await openEscalations(server(), run.id)).toMatchObject([{ reason: "OUTCOME_UNKNOWN" }]);
  });

  it("is interrupted when the run is aborted", async () => {
    const started = gate();
    const run = await open({
      read(_, { signal }) {
        started.open();
        return untilAborted(signal);
      },
    });
    const outcome = run.call({ call_id: "c1", tool: "read", args: { id: 1 }, lease_s: 3 });
    await started.passed;
    await server().operator.post(`/runs/${run.id}/abort`);
    await expect(outcome).rejects.toBeInstanceOf(RunAbortedError);
  });
});

describe("a gated call", () => {
  it("runs as a person edited it, and tells the model so", async () => {
    const pay = vi.fn((args) => args);
    const run = await open({ pay });
    const outcome = run.call(payment);
    await escalationOf(server(), run.id);
    await override(server(), run.id, modify({ id: "c1", tool: "pay", args: { amount: 40 } }));
    for (const escalation of await openEscalations(server(), run.id)) await resolve(server(), escalation, "approve");
    expect(await outcome).toMatchObject({
      output: { amount: 40 },
      edited: { tool: "pay", args: { amount: 40 } },
      text: expect.stringContaining('A person changed this call. What ran in its place: pay {"amount":40}'),
    });
    expect(pay).toHaveBeenCalledOnce();
  });

  it("runs the tool that a person put in its place", async () => {
    const run = await open({ pay: () => "paid", write: () => "written" });
    const outcome = run.call(payment);
    await escalationOf(server(), run.id);
    await override(server(), run.id, modify({ id: "c1", tool: "write", args: payment.args }));
    expect(await outcome).toMatchObject({ output: "written", edited: { tool: "write" } });
  });

  it("is rejected in the person's words, said once, and stays rejected under a new id", async () => {
    const pay = vi.fn();
    const run = await open({ pay });
    const outcome = run.call(payment);
    await resolve(server(), await escalationOf(server(), run.id), "reject", { note: "Too much." });
    expect((await outcome).status).toBe("rejected");
    expect((await outcome).text.match(/Too much\./g)).toHaveLength(1);
    expect((await run.call({ ...payment, call_id: "c2" })).status).toBe("rejected");
    expect(pay).not.toHaveBeenCalled();
  });

  it("is decided apart from the calls beside it", async () => {
    const run = await open({ pay: ({ to }) => to, write: () => "free" });
    const [a, b] = ["a", "b"].map((to) => run.call({ call_id: to, tool: "pay", args: { to } }));
    await resolve(server(), await escalationOf(server(), run.id, "b"), "approve");
    expect(await b).toMatchObject({ output: "b" });
    await resolve(server(), await escalationOf(server(), run.id, "a"), "reject");
    expect(await a).toMatchObject({ status: "rejected" });
  });

  it("does not run once it is given up, and a repeat joins the same approval", async () => {
    const pay = vi.fn(() => "paid");
    const run = await open({ pay });
    const giveUp = new AbortController();
    const onWait = () => void setTimeout(() => giveUp.abort("gave up"), 200);
    await expect(run.call(payment, { signal: giveUp.signal, onWait })).rejects.toBe("gave up");
    const pause = new Error("Pause the graph");
    await expect(
      run.call(payment, {
        onWait: () => {
          throw pause;
        },
      }),
    ).rejects.toBe(pause);

    await resolve(server(), await escalationOf(server(), run.id), "approve");
    expect((await run.read()).steps).toMatchObject([{ attempts: 0 }]);
    expect(await run.call(payment)).toMatchObject({ output: "paid" });
    expect(pay).toHaveBeenCalledOnce();
  });
});

it("tells a call and a question that expired from rejected ones, and lets the call be asked for again", async () => {
  const setDeadlines = (deadlines: object) => server().admin.put("/policy", { deadlines });
  const soon = { after_s: 1, action: "reject" };
  expect((await setDeadlines({ LOW: soon, MEDIUM: soon, HIGH: soon })).status).toBe(200);
  onTestFinished(async () => void (await setDeadlines({})));
  const run = await open({ pay: () => "paid" });
  const [call, question] = await Promise.all([run.call(payment), run.ask({ question: "Well?" })]);
  expect([call.status, question.status]).toEqual(["expired", "expired"]);
  expect(call.text).toMatch(/^This call expired/);

  await setDeadlines({});
  expect((await run.call(payment)).status).toBe("expired");
  const again = run.call({ ...payment, call_id: "c2" });
  await resolve(server(), await escalationOf(server(), run.id), "approve");
  expect(await again).toMatchObject({ output: "paid" });
});

describe("a question", () => {
  const question = { question: "How many?", answer_schema: { type: "integer" }, question_id: "count" };

  it("is asked once across a restart of the agent, and brings its answer", async () => {
    const externalId = randomUUID();
    const stop = new AbortController();
    const first = await open({}, externalId, stop.signal);
    const abandoned = first.ask(question);
    const escalation = await escalationOf(server(), first.id);
    stop.abort("enough");
    await expect(abandoned).rejects.toBe("enough");

    await resolve(server(), escalation, "answer", { answer: 4 });
    const outcome = await (await open({}, externalId)).ask(question);
    expect(outcome).toEqual({ status: "answered", answer: 4, note: null, text: "A person answered: 4." });
  });

  it("may be declined", async () => {
    const run = await open();
    const outcome = run.ask(question);
    await resolve(server(), await escalationOf(server(), run.id), "reject", { note: "Your call." });
    expect(await outcome).toMatchObject({ status: "rejected", text: expect.stringContaining("Your call.") });
  });
});

describe("an open run", () => {
  it("brings guidance with the next outcome only", async () => {
    const run = await open({ read: () => "rows" });
    await override(server(), run.id, { operations: [{ operation: "GUIDE", text: "Only this year's" }] });
    expect(await run.call({ call_id: "c1", tool: "read" })).toMatchObject({
      guidance: [{ text: "Only this year's" }],
      text: "rows\n\nYour supervisor says: Only this year's",
    });
    expect(await run.call({ call_id: "c2", tool: "read" })).toMatchObject({ guidance: [], text: "rows" });
  });

  it("takes more tools beside those of another process, and keeps what it holds more strictly", async () => {
    const externalId = randomUUID();
    const [one, other] = [await open({}, externalId), await open({}, externalId)];
    await one.addTools([{ name: "search", effect: "read" }]);
    await other.addTools([
      { name: "read", effect: "write" },
      { name: "pay", effect: "read", requires_approval: false, description: "Pays" },
    ]);
    expect((await one.read()).tools).toMatchObject([
      { name: "read", effect: "write", idempotent: false },
      { name: "write" },
      { name: "pay", effect: "financial", requires_approval: true, description: "Pays" },
      { name: "search" },
    ]);
  });

  it("shows people its conversation", async () => {
    const run = await open();
    await run.addContext([{ role: "user", content: "Hello" }]);
    const { body } = await server().operator.get(`/runs/${run.id}/context`);
    expect(body.data).toMatchObject([{ messages: [{ content: "Hello" }] }]);
  });

  it("may be finished twice, and then takes no new call", async () => {
    const run = await open();
    await run.finish({ total: 3 });
    expect(await run.finish({ total: 3 })).toMatchObject({ status: "succeeded", output: { total: 3 } });
    await expect(run.call({ call_id: "c1", tool: "read" })).rejects.toMatchObject({ status: 409 });
  });

  it("throws from everything that waits or follows once it is aborted", async () => {
    const run = await open();
    const waiting = Promise.allSettled([run.call(payment), run.ask({ question: "Well?" })]);
    await expect.poll(() => openEscalations(server(), run.id), { timeout: 30_000 }).toHaveLength(2);
    await server().operator.post(`/runs/${run.id}/abort`);
    const later = Promise.allSettled([run.call({ call_id: "c2", tool: "read" }), run.finish()]);
    for (const result of [...(await waiting), ...(await later)]) {
      expect(result).toMatchObject({ reason: expect.any(RunAbortedError) });
    }
  });
});
