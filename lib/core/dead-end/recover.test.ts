import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Dice, histories, randomPlan, randomRoute } from "../../../test/support/random-runs";
import { agent, operator, refusalOf, reviewer, TestRun } from "../../../test/support/run-kit";
import { SYSTEM } from "../actor";
import { planRoute } from "./plan-route";

const STEPS = [
  { id: "topic", tool: "look" },
  { id: "source", branches: ["api", "web"], depends_on: ["topic"] },
  { id: "version", branches: ["v2", "v1"], branch: "api" },
  { id: "call_v2", tool: "look", args: { v: 2 }, branch: "v2" },
  { id: "call_v1", tool: "look", args: { v: 1 }, branch: "v1" },
  { id: "scrape", tool: "look", branch: "web" },
  { id: "write", tool: "save", args: { data: { $from: ["call_v2", "call_v1", "scrape"] } } },
];
const GONE = { message: "410 Gone", retryable: false };

function research(more = {}, hasModel = false) {
  const run = new TestRun({ steps: STEPS, ...more });
  run.hasModel = hasModel;
  run.finish();
  return run;
}

const route = (fields) => ({
  dead_end_detected: true,
  backtrack_target_step_id: "source",
  alternative_branch_id: "web",
  alternative_branch_rationale: "It needs no API",
  next_action: { tool_name: null, arguments: {}, rationale: "Scrape it" },
  lessons_from_dead_end: "The API is gone",
  confidence: "high",
  ...fields,
});
const calling = (tool_name, args = {}) => ({ next_action: { tool_name, arguments: args, rationale: "Try this" } });
const answer = (run, draft) =>
  run.give(SYSTEM, { type: "accept_route", recoveryId: run.recovery.id, source: "model", draft });

describe("with no model", () => {
  test("the rules take the next branch of the nearest point, then go further back, and record what worked", () => {
    const run = research();
    run.fail(run.next()[0], GONE);
    expect(run.recovery).toMatchObject({
      status: "applied",
      source: "rules",
      dead_end_branch_id: "v2",
      backtrack_target_step_id: "version",
      next_action: { tool_name: "look", arguments: { v: 1 } },
    });
    run.fail(run.next()[0], GONE);
    run.finish("scraped");
    expect(run.finish().args).toEqual({ data: "scraped" });
    expect([run.status, run.step("topic").attempt_ids.length, run.open]).toEqual(["succeeded", 1, []]);
    expect(run.statuses).toMatchObject({ version: "abandoned", call_v2: "abandoned", call_v1: "abandoned" });
    expect(
      run.run.brief.backtracks.map(({ alternative_branch_id, outcome }) => [alternative_branch_id, outcome]),
    ).toEqual([
      ["v1", "failed"],
      ["web", "succeeded"],
    ]);
    expect(run.run.brief.guidance[0]!.text).toContain("410 Gone");
  });

  test("one failed attempt is no dead end", () => {
    const run = research();
    run.fail(run.next()[0]);
    expect(run.run.brief.backtracks).toEqual([]);
  });

  test.each([
    ["missing rights", { kind: "auth" }, false],
    ["an outage", GONE, true],
  ])("%s go to a person as they are", (_, error, outage) => {
    const run = research();
    run.outage = outage;
    run.fail(run.next()[0], error);
    expect([run.run.brief.backtracks, run.open[0]!.reason]).toEqual([[], "NON_RETRYABLE_ERROR"]);
  });

  test("with no branch left, a person gets the tree and the history, and can go on from there", () => {
    const run = research();
    for (let left = 3; left > 0; left--) run.fail(run.next()[0], GONE);
    const [escalation] = run.open;
    expect(escalation).toMatchObject({
      reason: "DEAD_END",
      patch_id: null,
      report: { backtrack_target_step_id: null, backtracks: [{}, {}] },
    });
    expect(escalation!.report.tree![0]!.branches).toEqual([
      { name: "api", state: "tried" },
      { name: "web", state: "live" },
    ]);
    run.resolve(escalation, "provide_output", { output: "by hand" });
    expect([run.recovery.status, run.finish().args]).toEqual(["closed", { data: "by hand" }]);
  });

  test.each([
    ["budget", { max_backtracks: 0 }, [], operator],
    ["risk level is high", { risk_level: "high" }, [], reviewer],
    ["side effect", {}, ["Opened a ticket"], operator],
  ])("a proposal waits for a person, who is told about the %s", (why, plan, effects, approver) => {
    const run = research(plan);
    run.fail(run.next()[0], GONE, effects);
    expect(run.recovery).toMatchObject({
      status: "escalated",
      require_human_approval: true,
      review_rationale: expect.stringContaining(why),
    });
    expect([run.status, run.open[0]!.needs_reviewer]).toEqual(["waiting", approver === reviewer]);
    run.resolve(run.open[0], "approve", {}, approver);
    expect([run.recovery.status, run.open, run.next()[0]!.step_id]).toEqual(["applied", [], "call_v1"]);
  });

  test("a rejected proposal leaves the other actions", () => {
    const run = research({ max_backtracks: 0 });
    run.fail(run.next()[0], GONE);
    run.give(operator, { type: "reject", patchId: run.recovery.patch_id, note: "No" });
    expect(run.open[0]!.allowed_actions).toEqual(["retry", "skip", "provide_output", "reject", "abort"]);
  });

  test("the agent can give up a step that succeeded, or one that it is running", () => {
    const run = research();
    run.finish("useless");
    expect(run.deadEnd("call_v2")).toMatchObject({ trigger: "agent", status: "applied", alternative_branch_id: "v1" });
    const [task] = run.next();
    run.deadEnd("call_v1");
    run.succeed(task);
    expect([run.statuses.call_v1, run.next()[0]!.step_id]).toEqual(["abandoned", "scrape"]);
    expect(refusalOf(() => run.deadEnd("call_v1")).code).toBe("step_not_live");
  });

  test("the agent cannot give up a step whose outcome a person was asked about", () => {
    const run = new TestRun({
      steps: [
        { id: "p", branches: ["a", "b"] },
        { id: "a", tool: "pay", branch: "a" },
      ],
    });
    run.fail(run.next()[0], { kind: "timeout" });
    expect(refusalOf(() => run.deadEnd("a")).code).toBe("step_with_person");
  });
});

describe("with a model", () => {
  const stuck = () => {
    const run = research({}, true);
    run.fail(run.next()[0], GONE);
    return run;
  };

  test("the run hands nothing out, and waits for nobody, until the route is decided", () => {
    const run = stuck();
    expect([run.status, run.next(), run.open]).toEqual(["running", [], []]);
    answer(run, { route: route({}) });
    expect([run.next()[0]!.step_id, run.statuses.call_v1]).toEqual(["scrape", "dormant"]);
  });

  test.each([
    ["invalid_target", { backtrack_target_step_id: "call_v2" }],
    ["invalid_target", { backtrack_target_step_id: "topic" }],
    ["branch_already_tried", { alternative_branch_id: "api" }],
    ["missing_branch", { alternative_branch_id: null }],
    ["missing_action", { alternative_branch_id: "new" }],
    ["unknown_tool", { alternative_branch_id: "new", ...calling("teleport") }],
    ["duplicate_branch", { alternative_branch_id: "v1", ...calling("look") }],
    ["repeats_failed_call", { alternative_branch_id: "new", ...calling("look", { v: 2 }) }],
    ["repeats_failed_call", { dead_end_detected: false, ...calling("look", { v: 2 }) }],
  ])("the validator answers %s to %j", (code, fields) => {
    const run = stuck();
    expect(planRoute(run.run, run.recovery, route(fields))).toMatchObject({ faults: [{ code }] });
  });

  test("a new branch feeds the steps that read the old ones, and needs a person unless its risk is low", () => {
    const run = stuck();
    answer(run, { route: route({ alternative_branch_id: "archive", ...calling("look", { archived: true }) }) });
    expect(run.recovery.review_rationale).toContain("its risk is medium");
    run.resolve(run.open[0], "approve");
    expect(run.finish("archived").args).toEqual({ archived: true });
    expect(run.finish().args).toEqual({ data: "archived" });
  });

  test("what is no dead end goes on in its branch, with the corrected call", () => {
    const run = new TestRun({
      steps: [
        { id: "p", branches: ["a", "b"] },
        { id: "a", tool: "look", branch: "a" },
      ],
    });
    run.hasModel = true;
    run.fail(run.next()[0], GONE);
    answer(run, { route: route({ dead_end_detected: false, ...calling("look", { v: 3 }) }) });
    expect(run.finish()).toMatchObject({ step_id: "a", args: { v: 3 } });
    expect(run.recovery).toMatchObject({ backtrack_target_step_id: null, outcome: "succeeded" });
  });

  test.each([
    [{ route: route({ confidence: "low" }) }, "the confidence is low"],
    [{ route: route({ backtrack_target_step_id: null }) }, "no decision point"],
    [{ problem: "The model is down" }, "The model is down"],
  ])("%j goes to a person", (draft, why) => {
    const run = stuck();
    answer(run, draft);
    expect([run.open[0]!.report.blocking_issue, run.next()]).toEqual([expect.stringContaining(why), []]);
  });

  test("a person's patch that comes first wins", () => {
    const run = stuck();
    run.approve(run.propose([{ operation: "RETRY", target_step_id: "call_v2" }]));
    expect(answer(run, { route: route({}) })).toEqual([]);
    expect([run.recovery.status, run.next()[0]!.step_id]).toEqual(["closed", "call_v2"]);
  });
});

describe("in an open run", () => {
  const wandered = (tool, hasModel = true) => {
    const run = new TestRun({ open: true });
    run.hasModel = hasModel;
    run.succeed(run.call("search", "look", { q: 1 }).task);
    run.succeed(run.call("follow", tool, { q: 2 }).task);
    run.deadEnd("follow");
    return run;
  };
  const back = {
    route: route({
      backtrack_target_step_id: "search",
      alternative_branch_id: "second hit",
      ...calling("look", { q: 3 }),
    }),
  };

  test("an earlier call is the decision point, and the way on reaches the agent as guidance", () => {
    const run = wandered("look");
    expect(run.call("3", "look").action).toBe("wait");
    answer(run, back);
    expect(run.call("3", "look").guidance.map(({ text }) => text)).toEqual([
      'Go back to where you were after the call "search".',
      'Signalbox asks you to call look {"q":3}. Reason: Try this',
      "The API is gone",
    ]);
    run.give(agent, { type: "finish", output: null });
    expect(run.recovery).toMatchObject({ abandoned_step_ids: ["follow"], outcome: "succeeded" });
  });

  test("going back past a side effect needs a person", () => {
    const run = wandered("save");
    answer(run, back);
    run.resolve(run.open[0], "approve");
    expect([run.recovery.require_human_approval, run.recovery.status, run.open]).toEqual([true, "applied", []]);
  });

  test("with no model, a person's answer is the guidance", () => {
    const run = wandered("look", false);
    run.resolve(run.open[0], "answer", { answer: "Try the second hit" });
    expect([run.recovery.status, run.run.brief.guidance.at(-1)!.text]).toEqual(["closed", "Try the second hit"]);
  });
});

test("on random trees, backtracking never revisits a dead branch, passes its budget or changes the goal, and ends", () => {
  let backtracks = 0;
  const property = fc.property(histories(1), fc.nat(6), fc.boolean(), ({ plan }, max_backtracks, hasModel) => {
    const dice = new Dice(plan);
    const tree = randomPlan(dice, { open: false, forks: 35 });
    const steps = tree.steps.map(({ requires_approval, success_criteria, ...step }) =>
      step.tool && dice.chance(80) ? { ...step, tool: "look" } : step,
    );
    const run = new TestRun({ ...tree, steps, max_backtracks });
    run.hasModel = hasModel;
    const dead = new Set();
    for (let moves = 0; run.status === "running"; moves++) {
      expect(moves).toBeLessThan(500);
      const deciding = run.run.brief.backtracks.find(({ status }) => status === "deciding");
      if (deciding)
        run.give(SYSTEM, {
          type: "accept_route",
          recoveryId: deciding.id,
          source: "model",
          draft: randomRoute(dice, run.run, deciding),
        });
      for (const task of run.next(1)) {
        const { branch } = run.step(task.step_id).definition;
        expect(dead).not.toContain(branch);
        if (branch && dice.chance(50)) run.fail(task, GONE);
        else if (branch && dice.chance(30)) run.deadEnd(task.step_id);
        else run.succeed(task, { value: 1 });
      }
      const applied = run.run.brief.backtracks.filter(({ status }) => status === "applied");
      for (const past of applied) if (past.dead_end_detected) dead.add(past.dead_end_branch_id);
      expect(applied.length).toBeLessThanOrEqual(max_backtracks);
    }
    expect(run.run.brief.goal).toBe(tree.goal);
    expect(run.status === "succeeded" || run.open.length > 0).toBe(true);
    backtracks += dead.size;
  });
  fc.assert(property, { seed: 1, numRuns: 1200, endOnFailure: true });
  expect(backtracks).toBeGreaterThan(100);
});

describe("a backtrack past the join", () => {
  const joined = (more = {}) => {
    const run = new TestRun({
      steps: [
        { id: "source", branches: ["api", "web"] },
        { id: "call", tool: "look", branch: "api" },
        { id: "scrape", tool: "look", branch: "web" },
        { id: "write", tool: "save", depends_on: ["call", "scrape"] },
      ],
      ...more,
    });
    run.finish();
    return run;
  };

  test.each(["low", "high"])("leaves a write that was cut short with a person, in a %s-risk run", (risk_level) => {
    const run = joined({ risk_level });
    const [task] = run.next();
    run.deadEnd("write");
    if (risk_level === "high") run.resolve(run.open[0], "approve", {}, reviewer);
    run.fail(task, { kind: "timeout" });
    run.finish();
    expect([run.next(), run.status]).toEqual([[], "waiting"]);
    expect(run.open).toMatchObject([{ reason: "OUTCOME_UNKNOWN", step_id: "write" }]);
  });
});

test("a backtrack that went stale can be approved on its escalation, once it is refreshed", () => {
  const run = research({ risk_level: "high" });
  run.fail(run.next()[0], GONE);
  const tools = run.run.catalog.present.map((tool) => ({ ...tool, description: "New" }));
  run.give(agent, { type: "change_tools", tools });
  run.give(operator, { type: "refresh", patchId: run.recovery.patch_id });
  run.resolve(run.open[0], "approve", {}, reviewer);
  expect(run.next().map((task) => task.step_id)).toEqual(["call_v1"]);
});

test("a backtrack does not by itself bring back a step that a person skipped", () => {
  const run = new TestRun({
    steps: [
      { id: "source", tool: "save", branches: ["api", "web"] },
      { id: "call", tool: "look", branch: "api" },
      { id: "scrape", tool: "look", branch: "web" },
    ],
  });
  run.approve(run.propose([{ operation: "SKIP", target_step_id: "source" }]));
  run.fail(run.next()[0], GONE);
  expect(run.next().map((task) => task.step_id)).toEqual(["scrape"]);
});

test("a late output that is held ends the recovery, so that the step has one escalation", () => {
  const run = new TestRun({ steps: STEPS.map((step) => ({ ...step, max_attempts: 1 })) });
  run.finish();
  const [task] = run.next();
  run.hasModel = true;
  run.lapse(task);
  run.succeed(task, { success: false, error_code: "SQL_ERROR" });
  expect([run.recovery.status, run.open.map(({ reason }) => reason)]).toEqual(["closed", ["PARTIAL_FAILURE"]]);
});

test("accepting a finished step that the agent gave up keeps the work that followed it", () => {
  const run = new TestRun({
    steps: [
      { id: "order", tool: "look" },
      { id: "email", tool: "save", args: { order: { $from: "order" } } },
      { id: "file", tool: "save", depends_on: ["email"] },
    ],
  });
  run.finish();
  run.finish();
  const [task] = run.next();
  run.deadEnd("order");
  expect(run.resolve(run.open[0], "accept")!.status).toBe("applied");
  run.succeed(task);
  expect([run.status, run.run.attempts.size]).toEqual(["succeeded", 3]);
});
