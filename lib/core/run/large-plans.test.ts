import { expect, test } from "vitest";
import { agent, faultCodes, TestRun } from "../../../test/support/run-kit";
import { decide } from "./decide";

const many = (length, step) => Array.from({ length }, (_, index) => ({ id: `s${index}`, ...step(index) }));

test("a chain of 10,000 decision points is passed in one command", () => {
  const steps = many(10_000, (index) => ({ branches: [`b${index}`], branch: index ? `b${index - 1}` : undefined }));
  expect(new TestRun({ steps }).status).toBe("succeeded");
});

test("what follows many attempts that are left to finish has one hold, until the last has ended", () => {
  const writes = many(50, () => ({ tool: "save", depends_on: ["root"] }));
  const run = new TestRun({ steps: [{ id: "root", tool: "look" }, ...writes] });
  run.finish();
  const [last, ...others] = run.next();
  run.approve(run.propose([{ operation: "RETRY", target_step_id: "root", rollback: true }]));
  expect(run.step("root").holds).toHaveLength(1);
  for (const task of others) run.fail(task, { kind: "rate_limit" });
  expect(run.next()).toEqual([]);
  run.fail(last, { kind: "rate_limit" });
  expect(run.next().map((task) => task.step_id)).toEqual(["root"]);
});

test("a held output is reported without loading the steps that do not follow it", () => {
  const run = new TestRun({ steps: many(3, () => ({ tool: "look" })) });
  run.finish();
  const [task] = run.next(1);
  const part = {
    ...run.run,
    steps: new Map([["s1", run.step("s1")]]),
    part: { plan: false, absent: new Set<string>() },
  };
  const result = { output: { success: false, error_code: "SQL_ERROR" }, effects: [] };
  const events = decide(part, { type: "report", attemptId: task!.attempt_id, result, actor: agent }, run.now);
  expect(events.at(-1)).toMatchObject({ content: { report: { overall_status: "partial_failure" } } });
});

test("arguments that repeat a large output past the limit go to a person, and the output is kept", () => {
  const copies = Array(1000).fill({ $from: "page" });
  const run = new TestRun({
    steps: [
      { id: "page", tool: "look" },
      { id: "store", tool: "save", args: { copies } },
    ],
  });
  run.finish({ text: "word ".repeat(200_000) });
  expect(run.statuses).toEqual({ page: "succeeded", store: "failed" });
  expect(run.open[0]!.report.last_error).toContain("64 MiB");
});

test("deleting the step between a wide fan-in and a wide fan-out is refused, and skipping it is not", () => {
  const before = many(1500, () => ({ tool: "look" }));
  const after = many(1500, (index) => ({ id: `t${index}`, tool: "look", depends_on: ["join"] }));
  const join = { id: "join", tool: "look", depends_on: before.map(({ id }) => id) };
  const run = new TestRun({ steps: [...before, join, ...after] });
  expect(faultCodes(() => run.propose([{ operation: "DELETE", target_step_id: "join" }]))[0]).toBe(
    "too_many_dependencies",
  );
  expect(run.propose([{ operation: "SKIP", target_step_id: "join" }]).status).toBe("proposed");
});

test("many gates do not each hold the whole of a long goal", () => {
  const run = new TestRun({
    goal: "a".repeat(100_000),
    steps: many(3, () => ({ tool: "save", requires_approval: true })),
  });
  expect(run.open.map(({ report }) => report.original_goal.length)).toEqual([2000, 2000, 2000]);
});
