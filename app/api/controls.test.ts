import { setTimeout as sleep } from "node:timers/promises";
import { afterEach, expect, test, vi } from "vitest";
import { NO_RULES } from "../../lib/core/policy/rules";
import { passDeadlines } from "../../lib/server/agent-work/sweeps";
import { expectReplayToMatch, ok, startRun } from "../../test/support/api-kit";
import { describeOnDatabases } from "../../test/support/server";

describeOnDatabases("what people set for all runs", (getServer, database) => {
  const setPolicy = (rules) => ok(getServer().admin.put("/policy", rules));
  const call = (run, call_id, args = {}, more = {}) =>
    ok(getServer().agent.post(`${run.path}/calls`, { call_id, tool: "pay", args, ...more }));
  const systemEvents = async (type) => (await ok(getServer().auditor.get(`/audit?type=${type}`))).data;
  const gatedRun = () => startRun(getServer(), { steps: [{ id: "a", tool: "save", requires_approval: true }] });
  afterEach(() => setPolicy(NO_RULES));

  test("a stop on a tool holds its calls alone, and lifting it wakes the agents that wait", async () => {
    const { operator, reviewer } = getServer();
    const planned = await startRun(getServer(), {
      steps: [
        { id: "a", tool: "pay" },
        { id: "b", tool: "look" },
      ],
    });
    const open = await startRun(getServer(), { open: true });
    const stop = await ok(operator.post("/stops", { tool: "pay", reason: "The bank pays twice" }));
    expect((await reviewer.post("/stops", { tool: "pay", reason: "Again" })).body.code).toBe("already_stopped");
    expect([(await planned.take()).step_id, (await planned.next()).action]).toEqual(["b", "wait"]);
    expect(await call(open, "1", {}, { start: false })).toEqual({
      action: "wait",
      step_id: "1",
      escalation_id: null,
      guidance: [],
    });

    const waiting = [planned.next({ wait_s: 30 }), call(open, "1", {}, { wait_s: 30, start: false })];
    await ok(reviewer.post(`/stops/${stop.id}/lift`));
    expect(await Promise.all(waiting)).toMatchObject([{ tasks: [{ step_id: "a" }] }, { action: "wait", ready: true }]);
    expect((await call(open, "1")).action).toBe("execute");
    expect((await ok(operator.get("/stops?active=false"))).data).toMatchObject([{ lifted_by: { role: "reviewer" } }]);
    expect(await systemEvents("stop.placed,stop.lifted")).toHaveLength(2);
  });

  test("a stop on everything holds new runs too, and takes the results of attempts under way", async () => {
    const { operator, agent } = getServer();
    const steps = [
      { id: "a", tool: "look" },
      { id: "b", tool: "look", depends_on: ["a"] },
    ];
    const run = await startRun(getServer(), { steps });
    const task = await run.take();
    const stop = await ok(operator.post("/stops", { reason: "Incident" }));
    const result = await ok(
      agent.post(`/attempts/${task.attempt_id}/result`, { ok: true, output: { n: 1 }, next: {} }),
    );
    expect(result).toMatchObject({ step_status: "succeeded", next: { action: "wait" } });
    expect((await (await startRun(getServer(), { steps })).next()).action).toBe("wait");
    await ok(operator.post(`/stops/${stop.id}/lift`));
    expect((await run.take()).step_id).toBe("b");
  });

  test("a standing approval releases the calls within its limits, on the record, until it is revoked", async () => {
    const { operator, reviewer } = getServer();
    await setPolicy({ approval_rules: [{ name: "Payments", effects: ["financial"] }] });
    const [run, other] = [await startRun(getServer(), { open: true }), await startRun(getServer(), { open: true })];
    const small = await call(run, "small", { amount: 40 });
    await call(run, "large", { amount: 400 });
    const granted = await ok(
      reviewer.post("/standing-approvals", { tool: "pay", condition: "amount <= 100", run_id: run.id }),
    );
    expect(granted.released).toEqual([small.escalation_id]);
    const actions = [
      await call(run, "small", { amount: 40 }),
      await call(run, "next", { amount: 50 }),
      await call(run, "large", { amount: 400 }),
      await call(other, "small", { amount: 40 }),
    ];
    expect(actions.map(({ action }) => action)).toEqual(["execute", "execute", "wait", "wait"]);
    expect((await ok(operator.get("/standing-approvals?active=true"))).data).toMatchObject([
      { id: granted.id, uses: 2 },
    ]);

    await ok(operator.post(`/standing-approvals/${granted.id}/revoke`));
    expect((await call(run, "later", { amount: 60 })).action).toBe("wait");
    expect((await ok(operator.get("/standing-approvals"))).data).toMatchObject([{ active: false, uses: 2 }]);
    await expectReplayToMatch(getServer(), run.id);
  });

  test("a standing approval needs an end and limits that parse, and ends with its giver's role", async () => {
    const { admin, otherReviewer } = getServer();
    const until = new Date(Date.now() + 3_600_000).toISOString();
    const faults = async (body) =>
      (await otherReviewer.post("/standing-approvals", { tool: "void", ...body })).body.errors.map(({ path }) => path);
    expect(await faults({})).toEqual(["/until"]);
    expect(await faults({ condition: "amount <", run_id: "run_0", agent: "nobody" })).toEqual([
      "/condition",
      "/run_id",
      "/agent",
    ]);

    await ok(otherReviewer.post("/standing-approvals", { tool: "void", until }));
    const run = await startRun(getServer(), { open: true });
    const gated = { tool: "void", requires_approval: true };
    expect((await call(run, "1", {}, gated)).action).toBe("execute");
    await ok(admin.post("/users", { email: "other-reviewer@example.com", role: "operator" }));
    expect((await call(run, "2", {}, gated)).action).toBe("wait");
  });

  test("policy is checked whole, versioned, and hidden from agents", async () => {
    const { admin, agent, auditor } = getServer();
    const wrong = await admin.put("/policy", {
      approval_rules: [{ name: "A", condition: "amount >" }, { name: "A" }],
      routing_rules: [{ queue: "nowhere" }],
      deadlines: { LOW: { after_s: 1, action: "reroute" } },
    });
    expect(wrong.body.errors.map(({ path }) => path)).toEqual([
      "/approval_rules/1/name",
      "/approval_rules/0/condition",
      "/routing_rules/0/queue",
      "/deadlines/LOW/queue",
    ]);
    for (const rules of [
      { deadlines: { LOW: { after_s: 1, action: "approve" } } },
      { approval_rules: [{ name: "A", tool: "pay" }] },
    ]) {
      expect((await admin.put("/policy", rules)).status).toBe(422);
    }
    const policy = await setPolicy({ approval_rules: [{ name: "Over the limit", condition: "amount > 500" }] });
    expect(await setPolicy(policy)).toEqual(policy);
    expect((await admin.put("/policy", { ...NO_RULES, if_version: policy.version - 1 })).status).toBe(409);
    expect((await ok(auditor.get("/policy/versions?limit=1"))).data).toMatchObject([
      { ...policy, by: { role: "admin" } },
    ]);

    const { escalation_id } = await call(await startRun(getServer(), { open: true }), "1", { amount: 900 });
    for (const path of ["/me", `/escalations/${escalation_id}`])
      expect((await agent.get(path)).text).not.toContain("Over the limit");
  });

  test("a draft is tried against past runs, and changes nothing", async () => {
    const { admin } = getServer();
    const before = await setPolicy({ approval_rules: [{ name: "Old", condition: "amount == 7" }] });
    const run = await startRun(getServer(), { open: true });
    for (const amount of [7, 40, 900, 901]) await call(run, `${amount}`, { amount });
    await call(run, "other", { amount: 900 }, { tool: "look" });
    const approval_rules = [
      { name: "Large", effects: ["financial"], condition: "amount > 500" },
      { name: "Broken", tools: ["look"], condition: "total > 1" },
    ];
    const trial = await ok(admin.post("/policy/try", { approval_rules, runs: 1 }));
    expect(trial).toMatchObject({
      runs: 1,
      calls: 5,
      stopped: 3,
      newly_stopped: 3,
      no_longer_stopped: 1,
      complete: true,
    });
    expect(trial.rules).toEqual([
      { name: "Large", stopped: 2, not_evaluated: 0 },
      { name: "Broken", stopped: 1, not_evaluated: 1 },
    ]);
    expect(trial.examples).toContainEqual(
      expect.objectContaining({ args: { amount: 7 }, change: "no_longer_stopped" }),
    );
    expect(await ok(admin.get("/policy"))).toEqual(before);
  });

  test("an approval that races a deadline gives exactly one outcome, and the loser is told why", async () => {
    const server = getServer();
    await setPolicy({ deadlines: { MEDIUM: { after_s: 0.001, action: "abort" } } });
    const winners = new Set<string>();
    // The embedded database has one connection, so only PostgreSQL can really interleave the two.
    for (let round = 0; round < (database === "postgres" ? 100 : 10); round++) {
      const run = await gatedRun();
      const [{ id, digest }] = (await ok(server.operator.get(`/escalations?run_id=${run.id}`))).data;
      const lead = ((round % 10) - 4) * 4;
      const [reply] = await Promise.all([
        sleep(Math.max(0, lead)).then(() =>
          server.operator.post(`/escalations/${id}/resolve`, { action: "approve", digest }),
        ),
        sleep(Math.max(0, -lead)).then(() => passDeadlines(server.services)),
      ]);
      const outcomes = (await run.events())
        .map(({ type }) => type)
        .filter((type) => /resolved|approved|aborted/.test(type));
      const won = reply.status === 200;
      expect(outcomes.sort()).toEqual(["escalation.resolved", won ? "step.approved" : "run.aborted"]);
      if (!won)
        expect(reply).toMatchObject({ status: 409, body: { detail: expect.stringMatching(/deadline.*aborted/) } });
      winners.add(won ? "person" : "deadline");
    }
    expect(winners).toContain("deadline");
  });

  test("a deadline that passes while the server is down is applied once after start-up, and never approves", async () => {
    const server = getServer();
    await setPolicy({ deadlines: { MEDIUM: { after_s: 1, action: "reject" } } });
    const run = await gatedRun();
    await server.restart(() => sleep(1100));
    await vi.waitUntil(async () => (await run.open()).length === 0, 30_000);
    await passDeadlines(server.services);
    const types = (await run.events()).map(({ type }) => type);
    expect(types.filter((type) => /overdue|^step|^attempt/.test(type))).toEqual(["escalation.overdue"]);
    expect((await ok(server.operator.get(`/escalations?run_id=${run.id}&overdue=true`))).data).toMatchObject([
      { expired: true },
    ]);
    await expectReplayToMatch(server, run.id);
  });
});
