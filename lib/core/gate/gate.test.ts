import { describe, expect, test } from "vitest";
import { agent, operator, TestRun } from "../../../test/support/run-kit";
import { SYSTEM } from "../actor";
import { checkRun } from "../check/check-run";
import { checkSettingsSchema } from "../check/failure-mode";
import { checkedRun } from "./checked-run";

const HOLLOW = { success: false, error_code: "SQL_ERROR" };
const pipeline = (more = {}) =>
  new TestRun({
    steps: [
      { id: "export", tool: "look", ...more },
      { id: "load", tool: "save", args: { data: { $from: "export" } } },
      { id: "report", tool: "look", args: { loaded: { $from: "load" } } },
      { id: "other", tool: "look" },
    ],
  });
const check = (run) =>
  run.give(operator, { type: "record_check", report: checkRun(checkedRun(run.run), run.policy.checks) });

describe("the gate", () => {
  test("holds a hollow output with its evidence and its spread, while the rest of the plan goes on", () => {
    const run = pipeline();
    run.finish({ content: [{ type: "text", text: JSON.stringify(HOLLOW) }] });
    expect([run.statuses.export, run.next().map((task) => task.step_id)]).toEqual(["held", ["other"]]);
    expect(run.open[0]).toMatchObject({
      reason: "PARTIAL_FAILURE",
      report: {
        requires_human_review: true,
        steps: [{ step_id: "export", status: "failure", downstream_impact: ["load", "report"] }],
        cascading_failures: [{ root_step_id: "export", propagation_path: ["export", "load", "report"] }],
      },
    });
    expect(run.step("export").verdict!.evidence[0]!.path).toBe("/content/0/text");
  });

  test.each([
    ["accept", {}, HOLLOW],
    ["provide_output", { output: [1] }, [1]],
  ])("lets a person %s, and the next step reads that", (action, more, data) => {
    const run = pipeline();
    run.finish(HOLLOW);
    run.resolve(run.open[0], action, more);
    expect(run.next(1)[0]!.args).toEqual({ data });
    check(run);
    expect(run.open).toEqual([]);
  });

  test("runs a retried step under a new key, and checks it again", () => {
    const run = pipeline();
    const first = run.finish(HOLLOW);
    run.resolve(run.open[0], "retry");
    expect(run.finish([{ id: 1 }]).idempotency_key).not.toBe(first.idempotency_key);
    expect(run.step("export")).toMatchObject({ status: "succeeded", verdict: null });
  });

  test("gives expect the last word, either way", () => {
    const statusWith = (expected, output) => {
      const run = pipeline({ expect: expected });
      run.finish(output);
      return run.statuses.export;
    };
    expect([
      statusWith(undefined, []),
      statusWith({ type: "array" }, []),
      statusWith({ required: ["total"] }, { sum: 1 }),
    ]).toEqual(["held", "succeeded", "held"]);
  });

  test("goes by the policy's own failure modes", () => {
    const run = pipeline();
    const checks = checkSettingsSchema.parse({
      added: [{ id: "stale", description: "A stale copy", match: { path: "/stale", equals: true } }],
    });
    run.policy = { ...run.policy, checks };
    run.finish({ stale: true, rows: [1] });
    expect(run.step("export").verdict!.failure_mode).toBe("stale");
  });

  test("shows criteria as not judged with no model, and otherwise waits for the model", () => {
    const alone = pipeline({ success_criteria: "Has every region" });
    alone.finish([1]);
    expect(alone.step("export")).toMatchObject({ status: "succeeded", verdict: { success_criteria: "not_judged" } });

    const run = pipeline({ success_criteria: "Has every region" });
    run.hasModel = true;
    const { attempt_id: attemptId } = run.finish([1]);
    expect([run.statuses.export, run.next().map((task) => task.step_id)]).toEqual(["checking", ["other"]]);
    const verdict = { ...run.step("export").verdict, status: "unknown", source: "model" };
    expect(run.give(SYSTEM, { type: "accept_verdict", attemptId: "att_test_0", verdict })).toEqual([]);
    run.give(SYSTEM, { type: "accept_verdict", attemptId, verdict });
    expect([run.statuses.export, run.open[0]!.reason]).toEqual(["held", "PARTIAL_FAILURE"]);
  });
});

describe("the gate of an open run", () => {
  test("warns the agent about a read, and counts it as a failure of that call", () => {
    const run = new TestRun({ open: true });
    for (const id of ["1", "2"]) {
      run.succeed(run.call(id, "look").task, HOLLOW);
      expect(run.call(id, "look")).toMatchObject({
        action: "result",
        output: HOLLOW,
        warning: expect.stringContaining("Warning"),
      });
    }
    run.succeed(run.call("3", "look").task, HOLLOW);
    expect([run.call("3", "look").action, run.open[0]!.reason]).toEqual(["wait", "RETRY_BUDGET_EXHAUSTED"]);
  });

  test("holds what a write returned, until a person decides", () => {
    const run = new TestRun({ open: true });
    run.succeed(run.call("1", "save").task, HOLLOW);
    expect(run.call("1", "save").action).toBe("wait");
    run.resolve(run.open[0], "accept");
    expect(run.call("1", "save")).toMatchObject({ action: "result", output: HOLLOW, warning: undefined });
  });
});

describe("a check afterwards", () => {
  const missed = () => {
    const run = pipeline();
    run.finish({ stale: true, rows: [1] });
    run.finish();
    const checks = checkSettingsSchema.parse({
      added: [{ id: "stale", description: "A stale copy", match: { path: "/stale", equals: true } }],
    });
    run.policy = { ...run.policy, checks };
    return run;
  };

  test("calls a person once, and a patch that redoes the step resolves that", () => {
    const run = missed();
    check(run);
    check(run);
    expect(run.open).toMatchObject([{ reason: "PARTIAL_FAILURE", step_id: "export" }]);
    expect(run.step("export").verdict!.downstream_impact).toEqual(["load", "report"]);
    run.approve(run.propose([{ operation: "RETRY", target_step_id: "export", rollback: true }]));
    expect([run.open, run.statuses.load]).toEqual([[], "pending"]);
  });

  test("of a run that has ended still calls a person", () => {
    const run = missed();
    run.finish();
    run.finish();
    check(run);
    expect([run.status, run.open[0]!.allowed_actions]).toEqual(["succeeded", ["accept"]]);
    run.resolve(run.open[0], "accept");
    expect(run.open).toEqual([]);
  });

  test("infers the data flow of an open run from its values", () => {
    const run = new TestRun({ open: true });
    run.succeed(run.call("1", "look").task, { ...HOLLOW, ticket: "TCK-48213" });
    run.succeed(run.call("2", "save", { ticket: "TCK-48213" }).task);
    run.give(agent, { type: "finish", output: null });
    check(run);
    expect(run.run.brief.last_check!.cascading_failures).toMatchObject([{ root_step_id: "1", affected_steps: ["2"] }]);
  });
});

test("findings that a person accepted are not brought up again by the next check", () => {
  const run = pipeline();
  run.finish({ rows: 1 });
  const report = checkRun(checkedRun(run.run), run.policy.checks);
  const doubt = { ...report, steps: [{ ...report.steps[0], status: "unknown" }, ...report.steps.slice(1)] };
  run.give(operator, { type: "record_check", report: doubt });
  run.resolve(run.open[0], "accept");
  run.give(operator, { type: "record_check", report: doubt });
  expect(run.open).toEqual([]);
});
