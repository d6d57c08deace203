import { expect, test } from "vitest";
import { ok, startRun } from "../../test/support/api-kit";
import { describeOnAnyDatabase } from "../../test/support/server";

const LOOK = { name: "look", effect: "read" };

describeOnAnyDatabase("reading a run", (getServer) => {
  test("a follower gets the whole once, then the steps that changed, and an output only with its finding", async () => {
    const { operator, otherAgent } = getServer();
    const run = await startRun(getServer(), { steps: ["a", "b", "c"].map((id) => ({ id, tool: "look" })) });
    const since = (seq: number) => ok(operator.get(`${run.path}/changes?since=${seq}`));
    const first = await since(0);
    expect(first).toMatchObject({ whole: true, run: await run.read() });
    expect(await since(first.seq)).toMatchObject({ seq: first.seq, whole: false, run: { steps: [] } });

    await run.succeed(await run.take(), { text: "A long page" });
    await run.succeed(await run.take(), { success: false, error: "No driver" });
    const second = await since(first.seq);
    expect(second).toMatchObject({ whole: false, run: { finished_step_count: 1 } });
    expect(second.run.steps).toMatchObject([
      { id: "a", status: "succeeded", output: null },
      { id: "b", status: "held", output: { error: "No driver" } },
    ]);

    await run.override({ operations: [{ operation: "DELETE", target_step_id: "c" }] });
    expect(await since(second.seq)).toMatchObject({ whole: true, run: { steps: [{ output: null }, {}, {}] } });
    expect((await since(1_000_000)).whole).toBe(true);
    expect((await operator.get(`${run.path}/changes?since=99999999999`)).status).toBe(422);
    expect((await otherAgent.get(`${run.path}/changes?since=1`)).status).toBe(404);
  });

  test("the plan as patched starts a new run, on the branch that was taken and with a tool since withdrawn", async () => {
    const { agent, operator } = getServer();
    const run = await startRun(getServer(), {
      external_id: "monday",
      tools: [LOOK, { name: "old", compensate_with: "undo" }, { name: "undo" }, { name: "unused" }],
      steps: [
        { id: "load", tool: "old" },
        { id: "way", branches: ["api", "web"], depends_on: ["load"] },
        { id: "fetch", tool: "look", branch: "api" },
        { id: "scrape", tool: "look", branch: "web" },
      ],
    });
    await run.succeed(await run.take());
    await ok(agent.put(`${run.path}/tools`, { tools: [LOOK] }));
    const operations = [
      { operation: "SWITCH_BRANCH", target_step_id: "way", branch: "web" },
      { operation: "INSERT", new_step_definition: { id: "tell", tool: "look", depends_on: ["scrape"] } },
    ];
    await run.approve(await run.override({ operations }));

    const again = await agent.post("/runs", (await operator.get(`${run.path}/plan`)).text);
    expect(again.status, again.text).toBe(201);
    expect(again.body.tools.map(({ name }) => name)).toEqual(["look", "old", "undo"]);
    expect(again.body.steps.map(({ id, status }) => `${id} ${status}`)).toEqual([
      "load pending",
      "way pending",
      "fetch dormant",
      "scrape pending",
      "tell pending",
    ]);
  });

  test("a large plan has suggestions only for a step that is stuck", async () => {
    const steps = Array.from({ length: 501 }, (_, n) => ({ id: `s${n}`, tool: "look", requires_approval: n === 1 }));
    const run = await startRun(getServer(), { steps });
    const suggested = async (query: string) =>
      (await ok(getServer().operator.get(`${run.path}/suggestions${query}`))).sentences;
    expect(await suggested("?step_id=s0")).toEqual([]);
    expect(await suggested("?step_id=s1")).toContain("skip s1");
  });

  test("the plan of an open run starts another, with no calls made", async () => {
    const { agent } = getServer();
    const run = await startRun(getServer(), { open: true, tools: [LOOK] });
    await ok(agent.post(`${run.path}/calls`, { call_id: "one", tool: "look" }));
    const again = await ok(agent.post("/runs", (await agent.get(`${run.path}/plan`)).text));
    expect(again).toMatchObject({ open: true, tools: [LOOK], steps: [] });
  });
});
