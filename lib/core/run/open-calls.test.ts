import { describe, expect, test } from "vitest";
import { agent, faultCodes, operator, TestRun } from "../../../test/support/run-kit";
import { name } from "../fields";

const openRun = () => new TestRun({ open: true });
const GATED = { requires_approval: true };

test("a repeated call waits while it runs, and then gets its recorded result", () => {
  const run = openRun();
  const { task } = run.call("1", "save", { n: 1 });
  expect(run.call("1", "save", { n: 1 }).action).toBe("wait");
  run.succeed(task, "saved");
  expect(run.call("1", "save", { n: 1 })).toMatchObject({ action: "result", output: "saved" });
  expect(run.status).toBe("running");
});

test("a reused call id with other arguments is another step, with its own approval", () => {
  const run = openRun();
  const ids = [run.call("Bash_0", "save", { cmd: "ls" }, GATED), run.call("Bash_0", "save", { cmd: "rm x" }, GATED)];
  expect(new Set(ids.map((answer) => answer.step_id)).size).toBe(2);
  expect([run.open.length, run.status]).toEqual([2, "waiting"]);
});

test("a $from in a call's arguments is plain data", () => {
  expect(openRun().call("1", "look", { $from: "x" }).task!.args).toEqual({ $from: "x" });
});

test("a tool outside the catalog is refused, unless there is no catalog", () => {
  expect(faultCodes(() => openRun().call("1", "other"))).toEqual(["unknown_tool 1"]);
  expect(new TestRun({ open: true, tools: [] }).call("1", "other").action).toBe("execute");
});

test.each([
  ["the same call fails three times", 3, () => "same", () => ({})],
  ["the same arguments fail three times", 3, (n) => `${n}`, () => ({})],
  ["one tool fails five times in a row", 5, (n) => `${n}`, (n) => ({ n })],
])("errors go back to the agent until %s", (_, times, idOf, argsOf) => {
  const run = openRun();
  for (let n = 1; n <= times; n++) {
    expect(run.open).toEqual([]);
    run.fail(run.call(idOf(n), "look", argsOf(n)).task);
  }
  expect(run.open).toMatchObject([{ reason: "RETRY_BUDGET_EXHAUSTED", report: { attempts_made: times } }]);
});

test("a success ends a tool's row of failures", () => {
  const run = openRun();
  for (let n = 1; n <= 9; n++) {
    const { task } = run.call(`${n}`, "look", { n });
    if (n === 5) run.succeed(task);
    else run.fail(task);
  }
  expect(run.open).toEqual([]);
});

test("a write that failed without saying how is not run again under its id", () => {
  const run = openRun();
  run.fail(run.call("1", "save").task, { message: "Oops" });
  expect(run.call("1", "save")).toMatchObject({ action: "result", error: { message: "Oops" } });
});

test("a write that timed out calls a person, and a new call id does not get round them", () => {
  const run = openRun();
  run.fail(run.call("1", "save").task, { kind: "timeout" });
  expect(run.call("2", "save").action).toBe("wait");
  run.resolve(run.open[0], "provide_output", { output: "It went through" });
  expect(run.call("2", "save")).toMatchObject({ action: "result", output: "It went through" });
});

test("a rejected call stays rejected, in the operator's words, and a different one is asked about", () => {
  const run = openRun();
  run.call("1", "pay", { id: 1 }, GATED);
  run.resolve(run.open[0], "reject", { note: "Already refunded by phone" });
  expect(run.call("2", "pay", { id: 1 }, GATED)).toMatchObject({ action: "rejected" });
  expect(run.call("2", "pay", { id: 1 }, GATED).reason).toContain("Already refunded by phone");
  expect(run.open).toEqual([]);
  run.call("3", "pay", { id: 2 }, GATED);
  expect(run.open).toHaveLength(1);
});

test("an edited call runs as edited, the agent is told, and the original needs its own approval", () => {
  const run = openRun();
  const ask = (id) => run.call(id, "save", { amount: 100 }, GATED);
  ask("1");
  const edit = { ...run.step("1").definition, args: { amount: 40 } };
  run.approve(run.propose([{ operation: "MODIFY", target_step_id: "1", new_step_definition: edit }]), operator);
  run.resolve(run.open[0], "approve");
  const { task, guidance } = ask("1");
  expect(task!.args).toEqual({ amount: 40 });
  expect(guidance[0]!.text).toContain('save {"amount":100} to save {"amount":40}');
  run.succeed(task);
  expect([ask("2").action, run.open.length]).toEqual(["wait", 1]);
});

test("what else a patch asks for reaches the agent as guidance, at the risk of the call that it asks for", () => {
  const run = openRun();
  const patch = run.propose([{ operation: "INSERT", new_step_definition: { id: "x", tool: "pay", args: { n: 1 } } }]);
  expect(patch.assessment!.risk).toBe("high");
  run.approve(patch);
  expect([run.run.steps.size, run.run.brief.guidance[0]!.text]).toEqual([0, 'A person asks you to call pay {"n":1}.']);
});

test("several changes to one call, or to the goal, reach the agent as one order each", () => {
  const run = openRun();
  run.succeed(run.call("1", "save", { a: 1, b: 1 }).task);
  const change = (args) => ({
    operation: "MODIFY",
    target_step_id: "1",
    new_step_definition: { ...run.step("1").definition, args },
  });
  const goal = (text) => ({ operation: "SET_GOAL", goal: text });
  const patch = run.propose([change({ a: 2, b: 1 }), goal("Half"), change({ a: 2, b: 2 }), goal("Whole")]);
  expect(patch.assessment!.diff.guidance.map(({ text }) => text)).toEqual([
    'A person asks you to call save {"a":2,"b":2} in place of save {"a":1,"b":1}.',
    "The goal is now: Whole",
  ]);
});

test("finishing closes the run's items, and an abort answers every call", () => {
  const finished = openRun();
  finished.call("1", "pay", {}, GATED);
  finished.give(agent, { type: "finish", output: "done" });
  expect([finished.status, finished.open, finished.statuses]).toEqual(["succeeded", [], { 1: "skipped" }]);

  const aborted = openRun();
  aborted.give(operator, { type: "abort", note: null });
  expect(aborted.call("1", "look")).toMatchObject({ action: "rejected", reason: "The run was aborted." });
});

describe("two calls with the same tool and arguments", () => {
  test("the one that failed earlier is not repeated while the other's outcome is unknown", () => {
    const run = openRun();
    run.fail(run.call("1", "pay").task, { kind: "rate_limit" });
    run.fail(run.call("2", "pay").task, { kind: "timeout" });
    expect(run.call("1", "pay")).toMatchObject({ action: "wait", step_id: "2" });
  });

  test("a third waits for the unknown outcome of the earlier one", () => {
    const run = openRun();
    const [first, second] = [run.call("1", "pay"), run.call("2", "pay")];
    run.fail(second.task, { kind: "rate_limit" });
    run.fail(first.task, { kind: "timeout" });
    expect(run.call("3", "pay")).toMatchObject({ action: "wait", step_id: "1" });
  });

  test("a third is refused once a person has rejected the earlier one", () => {
    const run = openRun();
    for (const id of ["1", "2"]) run.call(id, "save", {}, GATED);
    run.resolve(run.open[0], "reject");
    expect([run.call("3", "save", {}, GATED).action, run.open.length]).toEqual(["rejected", 1]);
  });
});

test("a reused call id of the greatest length still gives a step id that a person can name", () => {
  const run = openRun();
  const id = "x".repeat(500);
  run.call(id, "look", { page: 1 });
  expect(name.safeParse(run.call(id, "look", { page: 2 }).step_id).success).toBe(true);
});
