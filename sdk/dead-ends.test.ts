import { randomUUID } from "node:crypto";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { startScriptedModel } from "../test/support/scripted-model";
import { startTestServer } from "../test/support/server";
import { DeadEndError, RunAbortedError, type Step, type Tool, type ToolFunction } from "./index";
import { clientOf, serverForFile } from "./testing/agent";
import { escalationOf, eventually, openEscalations, resolve } from "./testing/people";

const server = serverForFile();
const tools: Tool[] = [
  { name: "find", effect: "read" },
  { name: "use", effect: "read" },
  { name: "save", idempotent: true },
];
const goal = "Test dead ends";
const find = () => "a result";
const giveUp = (stepId?: string) => () => Promise.reject(new DeadEndError("Nothing fits", { stepId }));

describe("a tool that throws DeadEndError in a plan", () => {
  const forked = (tool = "use"): Step[] => [
    { id: "fork", branches: ["first", "second"] },
    { id: "search", branch: "first", tool: "find" },
    { id: "read", branch: "first", tool, depends_on: ["search"] },
    { id: "other", branch: "second", tool: "find" },
  ];
  const start = (steps: Step[], use: ToolFunction) =>
    clientOf(server()).planRun({ goal, tools, steps }, { find, use, save: use });

  it.each([
    [undefined, "read"],
    ["search", "search"],
  ])("naming %s backs out from %s, and the lesson is told", async (named, step_id) => {
    const use = vi.fn(giveUp(named));
    const onGuidance = vi.fn();
    const run = await start(forked(), use);
    const { backtracks, outputs } = await run.execute({ onGuidance });
    expect(backtracks).toMatchObject([{ step_id, trigger: "agent", reason: "Nothing fits", outcome: "succeeded" }]);
    expect(outputs.other).toBe("a result");
    expect(use).toHaveBeenCalledOnce();
    expect(onGuidance.mock.calls).toMatchObject([[{ text: expect.stringContaining("Nothing fits") }]]);
    const { history } = (await server().operator.get(`/runs/${run.id}/steps/read`)).body;
    expect(history).toMatchObject([{ status: "failed", interrupted: true, error: { code: "dead_end" } }]);
  });

  it("runs again once a person has mended the earlier step", async () => {
    const steps = [
      { id: "search", tool: "find" },
      { id: "read", tool: "use", args: { text: { $from: "search" } }, backoff_ms: 0 },
    ];
    const run = await start(steps, ({ text }) => (text === "better" ? "done" : giveUp("search")()));
    const finished = run.execute();
    const escalation = await escalationOf(server(), run.id);
    expect(escalation).toMatchObject({ reason: "DEAD_END", step_id: "search" });
    await eventually(async () => expect((await run.read()).steps[1]?.status).toBe("pending"));
    await resolve(server(), escalation, "provide_output", { output: "better" });
    expect((await finished).outputs.read).toBe("done");
  });

  it("does not get its effects past a person", async () => {
    const run = await start(forked("save"), (_, { effect }) => {
      effect("Wrote half a file");
      return giveUp()();
    });
    const finished = run.execute();
    const escalation = await escalationOf(server(), run.id);
    expect(escalation.report.review_rationale).toContain("had a side effect (read)");
    await resolve(server(), escalation, "approve");
    expect((await finished).outputs.other).toBe("a result");
  });

  it("fails, and says why, if it names no step", async () => {
    const run = await start([{ id: "read", tool: "use" }], giveUp("serch"));
    const finished = run.execute();
    const escalation = await escalationOf(server(), run.id);
    expect(escalation.report.last_error).toBe('Nothing fits (Not taken as a dead end: "serch" is not a step)');
    await resolve(server(), escalation, "skip");
    expect((await finished).backtracks).toEqual([]);
  });
});

describe("a dead end in an open run", () => {
  async function stuck(external_id?: string) {
    const run = await clientOf(server()).openRun({ goal, tools, external_id }, { find, use: giveUp() });
    await run.call({ call_id: "c1", tool: "find" });
    expect(await run.call({ call_id: "c1", tool: "use" })).toMatchObject({ error: { code: "dead_end" } });
    return run;
  }

  it("is reported for the latest call with that id, and gives a person's answer once", async () => {
    const run = await stuck();
    const outcome = run.deadEnd("c1", "No source is left");
    const escalation = await escalationOf(server(), run.id);
    expect(escalation).toMatchObject({ reason: "DEAD_END", call: { tool: "use" } });
    await resolve(server(), escalation, "answer", { answer: "Ask the maker" });
    expect(await outcome).toMatchObject({
      guidance: [{ text: "Ask the maker" }],
      text: expect.stringContaining("Ask the maker"),
    });
    expect((await run.call({ call_id: "c2", tool: "find" })).guidance).toEqual([]);
  });

  it("that nobody decides in time is not told as a refusal", async () => {
    const run = await stuck();
    const soon = { after_s: 0.001, action: "reject" };
    await server().admin.put("/policy", { deadlines: { LOW: soon, MEDIUM: soon } });
    const { text } = await run.deadEnd("c1", "No source is left");
    await server().admin.put("/policy", { deadlines: {} });
    expect(text).toBe("Nobody gave a way on in time.");
  });

  it("calls nobody again after a restart, but does when the agent is stuck a second time", async () => {
    const externalId = randomUUID();
    const first = await stuck(externalId);
    const outcome = first.deadEnd("c1", "No source is left");
    await resolve(server(), await escalationOf(server(), first.id), "reject", { note: "Give up." });
    expect((await outcome).text).toBe("A person declined to give a way on.\n\nTheir note: Give up.");

    const second = await stuck(externalId);
    expect(await second.deadEnd("c1", "No source is left")).toEqual(await outcome);
    expect(await openEscalations(server(), second.id)).toEqual([]);
    const aborted = expect(second.deadEnd("c1", "No source is left")).rejects.toBeInstanceOf(RunAbortedError);
    await resolve(server(), await escalationOf(server(), second.id), "abort");
    await aborted;
  });
});

it("waits for the model: for its way out of a dead end, and for its judgement of an output", async () => {
  const model = await startScriptedModel();
  onTestFinished(() => model.close());
  const withModel = await startTestServer({ env: { SIGNALBOX_MODEL: "scripted", OPENAI_BASE_URL: model.baseUrl } });
  onTestFinished(() => withModel.stop());
  model.reply("dead-end", {
    json: {
      lessons_from_dead_end: "The index is stale",
      way_on: {
        take: "new_branch",
        tool_name: "find",
        arguments: '{"site":"maker"}',
        decision_point: "c1",
        branch: "maker",
      },
      rationale: "The maker knows",
      confidence: "high",
    },
  });
  const run = await clientOf(withModel).openRun({ goal, tools }, { find, use: giveUp() });
  await run.call({ call_id: "c1", tool: "find" });
  await run.call({ call_id: "c2", tool: "use" });
  const { backtrack, text } = await run.deadEnd("c2", "No source is left");
  expect(backtrack).toMatchObject({ status: "applied", source: "model", backtrack_target_step_id: "c1" });
  expect(text).toContain('call find {"site":"maker"}');

  const verdict = { step_id: "c3", status: "success", recoverable: true, recommended_action: "continue" };
  model.reply("output-check", { json: { steps: [verdict], summary: "It is saved" }, delayMs: 300 });
  const call = { call_id: "c3", tool: "save", success_criteria: "It is saved" };
  expect(await run.call(call, { functions: { save: find } })).toMatchObject({ output: "a result" });
  expect((await run.read()).steps.at(-1)).toMatchObject({ id: "c3", status: "succeeded" });
});
