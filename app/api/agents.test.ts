import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { expectReplayToMatch, ok, startRun } from "../../test/support/api-kit";
import { describeOnDatabases } from "../../test/support/server";

const A = { id: "a", tool: "save" };

describeOnDatabases("an agent", (getServer) => {
  test("runs a plan with data flow to its end, taking each next step with the last result", async () => {
    const server = getServer();
    const run = await startRun(server, {
      steps: [
        { id: "order", tool: "look" },
        { id: "refund", tool: "pay", args: { amount: { $from: "order", path: "/total" } } },
      ],
    });
    const report = (task, output) =>
      ok(server.agent.post(`/attempts/${task.attempt_id}/result`, { ok: true, output, next: { max: 1 } }));
    const { next } = await report(await run.take(), { total: 40 });
    expect(next).toMatchObject({ action: "execute", tasks: [{ step_id: "refund", args: { amount: 40 } }] });
    expect((await report(next.tasks[0], null)).next.action).toBe("done");
    expect(await run.read()).toMatchObject({
      status: "succeeded",
      steps: [{ attempts: 1, output: { total: 40 } }, { attempts: 1 }],
    });
    await expectReplayToMatch(server, run.id);
  });

  test("gets one run for one external id, and another agent gets its own", async () => {
    const { agent, otherAgent } = getServer();
    const plan = { goal: "Once", external_id: "job-1", steps: [A] };
    const replies = await Promise.all([
      agent.post("/runs", plan),
      agent.post("/runs", plan),
      otherAgent.post("/runs", plan),
    ]);
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 201, 201]);
    expect(new Set(replies.map(({ body }) => body.id)).size).toBe(2);
  });

  test("never sees another agent's runs", async () => {
    const server = getServer();
    const { otherAgent } = server;
    const run = await startRun(server, { goal: "Private", steps: [A, { id: "b", tool: "look" }] });
    const task = await run.take();
    const question = await ok(server.agent.post(`${run.path}/questions`, { question: "Which?" }));
    const patch = await ok(
      server.agent.post(`${run.path}/revisions`, { operations: [{ operation: "DELETE", target_step_id: "b" }] }),
    );
    const replies = await Promise.all([
      ...[
        run.path,
        `${run.path}/steps/a`,
        `${run.path}/context`,
        `/escalations/${question.id}`,
        `/patches/${patch.id}`,
      ].map((path) => otherAgent.get(path)),
      ...["next", "finish"].map((action) => otherAgent.post(`${run.path}/${action}`)),
      otherAgent.post(`${run.path}/calls`, { call_id: "1", tool: "look" }),
      otherAgent.post(`${run.path}/questions`, { question: "Which?" }),
      otherAgent.post(`${run.path}/context`, { messages: ["Hello"] }),
      otherAgent.post(`${run.path}/revisions`, { operations: [] }),
      otherAgent.put(`${run.path}/tools`, { tools: [] }),
      otherAgent.post(`/attempts/${task.attempt_id}/heartbeat`),
      otherAgent.post(`/attempts/${task.attempt_id}/result`, { ok: true }),
    ]);
    expect(new Set(replies.map(({ status }) => status))).toEqual(new Set([404]));
    expect((await ok(otherAgent.get("/runs?q=Private"))).data).toEqual([]);
  });

  test("is told every fault of an invalid plan, and no run is made", async () => {
    const { agent } = getServer();
    const steps = [
      { id: "a", tool: "gone" },
      { id: "b", tool: "look", max_attempts: 0 },
      { id: "c", tool: "look", depends_on: ["c"] },
    ];
    const { status, body } = await agent.post("/runs", { goal: "Faulty", tools: [{ name: "look" }], steps });
    expect([status, body.errors.map(({ code }) => code)]).toEqual([422, ["invalid_field", "unknown_tool", "cycle"]]);
    expect((await ok(agent.get("/runs?q=Faulty"))).data).toEqual([]);
  });

  test("may have 10,000 steps in a run, and no more, by plan or by patch", async () => {
    const server = getServer();
    const steps = Array.from({ length: 10_001 }, (_, n) => ({
      id: `s${n}`,
      tool: "look",
      depends_on: n ? [`s${n - 1}`] : [],
    }));
    const refused = await server.agent.post("/runs", { goal: "Long", steps });
    expect([refused.status, refused.body.detail]).toEqual([422, expect.stringContaining("10,000")]);
    const run = await startRun(server, { steps: steps.slice(0, -1) });
    const operations = [{ operation: "INSERT", new_step_definition: steps.at(-1) }];
    expect((await server.agent.post(`${run.path}/revisions`, { operations })).body.code).toBe("too_many_steps");
  });

  test("that repeats a request gets its task again, but only while the attempt is live", async () => {
    const server = getServer();
    const run = await startRun(server, { steps: [A, { id: "b", tool: "save" }] });
    const ask = () => ok(server.agent.post(`${run.path}/next`, {}, { "idempotency-key": run.id }));
    const first = await ask();
    expect(await ask()).toEqual(first);
    await run.succeed(first.tasks[0]);
    expect(await ask()).toMatchObject({ action: "wait", tasks: [] });
  });

  test("that waits is woken by the end of a backoff, an approval, an interrupt and an abort", async () => {
    const server = getServer();
    const run = await startRun(server, {
      steps: [{ id: "a", tool: "look", backoff_ms: 300, requires_approval: true }],
    });
    const wokenBy = async (cause) => {
      const waiting = run.next({ wait_s: 40 });
      await sleep(200);
      await cause();
      return waiting;
    };
    const { tasks } = await wokenBy(async () => run.resolve(await run.escalation(), "approve"));
    const [second] = (await wokenBy(() => run.fail(tasks[0]))).tasks;
    const operations = [
      {
        operation: "MODIFY",
        target_step_id: "a",
        new_step_definition: { tool: "look", args: { n: 1 }, requires_approval: true },
      },
    ];
    const patch = await run.override({ operations });
    expect(await wokenBy(() => run.approve(patch))).toMatchObject({ action: "wait", interrupt: [second.attempt_id] });
    expect(await ok(server.agent.post(`/attempts/${second.attempt_id}/heartbeat`))).toEqual({ interrupt: true });
    expect((await wokenBy(() => ok(server.operator.post(`${run.path}/abort`)))).action).toBe("abort");
  });

  test("that falls silent in a write raises OUTCOME_UNKNOWN, which its late result settles", async () => {
    const server = getServer();
    const run = await startRun(server, { steps: [{ ...A, lease_s: 0.2 }] });
    const task = await run.take();
    expect((await run.escalation()).reason).toBe("OUTCOME_UNKNOWN");
    expect((await run.next()).action).toBe("wait");
    expect(await ok(server.agent.post(`/attempts/${task.attempt_id}/heartbeat`))).toEqual({ interrupt: false });
    await run.succeed(task);
    expect([(await run.read()).status, await run.open()]).toEqual(["succeeded", []]);
  });

  test("gets nothing while its run is paused", async () => {
    const server = getServer();
    const run = await startRun(server, { steps: [A] });
    expect((await ok(server.operator.post(`${run.path}/pause`, { note: "Wait" }))).status).toBe("paused");
    expect((await run.next()).action).toBe("wait");
    await ok(server.operator.post(`${run.path}/resume`));
    expect((await run.next()).action).toBe("execute");
  });

  test("asks a question, and waits for an answer that fits its schema", async () => {
    const server = getServer();
    const run = await startRun(server, { open: true });
    const asked = await ok(
      server.agent.post(`${run.path}/questions`, {
        question: "How many?",
        answer_schema: { type: "integer", minimum: 3 },
      }),
    );
    const waiting = ok(server.agent.get(`/escalations/${asked.id}?wait_s=40`));
    const tooFew = await server.operator.post(`/escalations/${asked.id}/resolve`, { action: "answer", answer: 2 });
    expect([tooFew.status, tooFew.body.detail]).toEqual([422, "answer must be >= 3"]);
    await run.resolve(asked, "answer", { answer: 4 });
    expect(await waiting).toMatchObject({ status: "resolved", answer: 4 });
  });

  test("makes calls in an open run, waits for an approval, and finishes", async () => {
    const server = getServer();
    const run = await startRun(server, { open: true });
    await ok(server.agent.post(`${run.path}/context`, { messages: [{ role: "user", content: "Save it" }] }));
    const call = (more) =>
      ok(server.agent.post(`${run.path}/calls`, { call_id: "1", tool: "save", requires_approval: true, ...more }));
    const waiting = call({ wait_s: 40 });
    await run.resolve(await run.escalation(), "approve");
    await run.succeed((await waiting).task, "saved");
    expect(await call({})).toMatchObject({ action: "result", output: "saved" });
    expect(await ok(server.agent.post(`${run.path}/finish`, { output: "Done" }))).toMatchObject({
      status: "succeeded",
      output: "Done",
    });
    expect((await ok(server.auditor.get(`${run.path}/context`))).data).toMatchObject([
      { messages: [{ content: "Save it" }] },
    ]);
    await expectReplayToMatch(server, run.id);
  });
});

describeOnDatabases(
  "an agent that stops asking",
  (getServer) => {
    test("is reported, unless its work is not due", async () => {
      const backingOff = await startRun(getServer(), { steps: [{ id: "a", tool: "look" }] });
      await backingOff.fail(await backingOff.take(), { retry_after_s: 3600 });
      const run = await startRun(getServer(), { steps: [A] });
      expect((await run.escalation()).reason).toBe("AGENT_SILENT");
      expect(await backingOff.open()).toEqual([]);
    });
  },
  { env: { SIGNALBOX_AGENT_SILENT_AFTER_S: "2" } },
);
