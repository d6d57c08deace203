import { describe, expect, test } from "vitest";
import { agent, operator, otherReviewer, refusalOf, reviewer, TestRun, TOOLS } from "../../../test/support/run-kit";
import { SYSTEM } from "../actor";
import { checkRun } from "../check/check-run";
import { checkedRun } from "../gate/checked-run";
import { toolInputSchema } from "../plan/tool";
import { toolNamed } from "../run/state";

const large = { name: "Large saves", tools: ["sav*"], condition: "amount > 500" };
const calls = (rules, more = {}) => new TestRun({ open: true, ...more }, rules);
const saving = (rules, amount: unknown = 900) =>
  new TestRun({ steps: [{ id: "a", tool: "save", args: { amount } }] }, rules);

describe("an approval rule", () => {
  test("holds the calls that meet its condition, and says which rule did", () => {
    const run = calls({ approval_rules: [large] });
    expect(run.call("1", "save", { amount: 500 }).action).toBe("execute");
    expect(run.call("2", "look", { amount: 900 }).action).toBe("execute");
    const answer = run.call("3", "save", { amount: 900 }, { requires_approval: false });
    expect(answer).toMatchObject({ action: "wait", escalation_id: run.open[0]!.id });
    expect(run.open[0]!.gate).toEqual({ rules: [{ name: "Large saves", problem: null }], people: null });
    run.resolve(run.open[0], "approve");
    expect(run.call("3", "save", { amount: 900 }).task?.args).toEqual({ amount: 900 });
  });

  test("that cannot be evaluated asks for approval, and says why", () => {
    const run = saving({ approval_rules: [large] }, "900");
    expect(run.next()).toEqual([]);
    expect(run.open[0]!.gate!.rules[0]!.problem).toMatch(/overload/);
  });

  test("reads the resolved arguments", () => {
    const steps = [
      { id: "order", tool: "look" },
      { id: "a", tool: "save", args: { amount: { $from: "order", path: "/total" } } },
    ];
    const statuses = [40, 900].map((total) => {
      const run = new TestRun({ steps }, { approval_rules: [large] });
      run.finish({ total });
      return run.statuses.a;
    });
    expect(statuses).toEqual(["pending", "awaiting_approval"]);
  });

  test.each([
    [{ effects: ["write"] }, "wait"],
    [{ effects: ["delete"] }, "execute"],
    [{ labels: { env: "prod" } }, "wait"],
    [{ labels: { env: "prod", team: "support" } }, "execute"],
    [{ agents: ["ag*"] }, "wait"],
    [{ agents: ["other"] }, "execute"],
  ])("with %j gives %s", (scope, action) => {
    const run = calls({ approval_rules: [{ name: "A rule", ...scope }] }, { labels: { env: "prod" } });
    expect(run.call("1", "save").action).toBe(action);
  });

  test("holds a step that was ready before the rule was made, and an agent cannot revise it away", () => {
    const run = saving({});
    run.rule({ approval_rules: [large] });
    expect(run.next()).toEqual([]);
    const new_step_definition = { tool: "save", args: { amount: 901 }, requires_approval: false };
    run.revise([{ operation: "MODIFY", target_step_id: "a", new_step_definition }]);
    expect([run.next(), run.open.map(({ call }) => call?.args)]).toEqual([[], [{ amount: 901 }]]);
  });

  test("names who may approve, as the policy stands when they do", () => {
    const run = saving({ approval_rules: [large] });
    const both = [reviewer.name, otherReviewer.name];
    run.rule({
      approval_rules: [
        { ...large, approver: "reviewer", people: both },
        { name: "Second", people: [otherReviewer.name] },
      ],
    });
    expect(refusalOf(() => run.resolve(run.open[0], "approve")).code).toBe("reviewer_required");
    expect(refusalOf(() => run.resolve(run.open[0], "approve", {}, reviewer)).message).toContain(
      `only ${otherReviewer.name}`,
    );
    run.resolve(run.open[0], "approve", {}, otherReviewer);
    expect(run.next()).toHaveLength(1);
  });
});

describe("a tool's effect in policy", () => {
  const tool_effects = [{ tool: "look", effect: "financial" }];

  test("replaces the agent's word, which the agent cannot bring back", () => {
    const run = calls({ tool_effects, approval_rules: [{ name: "Money", effects: ["financial"] }] });
    run.give(agent, { type: "change_tools", tools: TOOLS.slice(0, 2).map((tool) => toolInputSchema.parse(tool)) });
    expect(toolNamed(run.run, "look")).toMatchObject({ effect: "financial", idempotent: false });
    expect([run.call("1", "look").action, run.open[0]!.needs_reviewer]).toEqual(["wait", true]);
  });

  test("covers a tool that is in no catalog, and ends with its rule", () => {
    const run = calls({ tool_effects }, { tools: [] });
    run.call("1", "look");
    expect(toolNamed(run.run, "look").effect).toBe("financial");
    run.rule({});
    run.call("2", "look");
    expect(toolNamed(run.run, "look").effect).toBe("write");
  });

  test("asks afresh for an approval that was asked for under another effect", () => {
    const run = new TestRun({ steps: [{ id: "a", tool: "look", requires_approval: true }] });
    run.rule({ tool_effects });
    expect(run.next()).toEqual([]);
    expect(run.open.map(({ needs_reviewer }) => needs_reviewer)).toEqual([true]);
  });
});

describe("a standing approval", () => {
  const standing = (more = {}) => ({
    id: "sap_1",
    tool: "save",
    condition: "amount <= 1000",
    agent: null,
    run_id: null,
    until: "2030-01-02T00:00:00.000Z",
    granted_by: reviewer,
    revoked_at: null,
    ...more,
  });

  test.each([
    [{}, 900, "execute"],
    [{}, 1001, "wait"],
    [{}, "900", "wait"],
    [{ tool: "pay" }, 900, "wait"],
    [{ agent: "other" }, 900, "wait"],
    [{ run_id: "run_other" }, 900, "wait"],
    [{ run_id: "run_test", until: null }, 900, "execute"],
    [{ until: "2030-01-01T00:00:00.000Z" }, 900, "wait"],
    [{ granted_by: otherReviewer }, 900, "wait"],
  ])("with %j on %j gives %s", (fields, amount, action) => {
    const run = calls({ approval_rules: [{ ...large, people: [reviewer.name] }] });
    run.standing = [standing(fields)];
    expect(run.call("1", "save", { amount }).action).toBe(action);
    expect(run.events.filter(({ type }) => type === "step.preapproved")).toHaveLength(action === "execute" ? 1 : 0);
  });

  test("that ends before the call starts, or before its retry, no longer counts", () => {
    const run = saving({ approval_rules: [large] });
    run.standing = [standing()];
    run.give(reviewer, { type: "release_if_covered", escalationId: run.open[0]!.id });
    run.fail(run.next()[0], { kind: "rate_limit" });
    run.standing = [];
    run.wait(60_000);
    expect([run.next(), run.statuses.a]).toEqual([[], "awaiting_approval"]);
  });
});

describe("routing and deadlines", () => {
  const pass = (run: TestRun, ms = 10_000, id = run.open[0]!.id) => {
    run.wait(ms);
    return run.give(SYSTEM, { type: "pass_escalation_deadline", id });
  };
  const after = (action, more = {}) => ({ after_s: 10, action, ...more });
  const gated = (rules) =>
    new TestRun(
      {
        steps: [
          { id: "a", tool: "save", requires_approval: true },
          { id: "b", tool: "look", depends_on: ["a"] },
        ],
      },
      rules,
    );

  test("the first rule that matches names the queue", () => {
    const routing_rules = [
      { queue: "patches", kind: "patch" },
      { queue: "failures", reasons: ["NON_RETRYABLE_ERROR"] },
      { queue: "saves", tools: ["save"], needs_reviewer: false },
      { queue: "rest" },
    ];
    const run = gated({ routing_rules });
    expect(run.open[0]!.queue).toBe("saves");
    expect(run.propose([{ operation: "DELETE", target_step_id: "b" }]).queue).toBe("patches");
    expect(gated({}).open[0]).toMatchObject({ queue: "default", deadline: null });
  });

  test("an item is raised up the ladder, each time with that urgency's queue and deadline, and wakes", () => {
    const deadlines = { MEDIUM: after("raise"), HIGH: after("raise"), CRITICAL: after("raise") };
    const run = gated({ deadlines, routing_rules: [{ queue: "pager", urgencies: ["CRITICAL"] }] });
    const escalationId = run.open[0]!.id;
    run.give(operator, { type: "assign", escalationId, assignment: { assignee: operator, queue: "mine", note: null } });
    run.give(operator, { type: "snooze", escalationId, until: "2031-01-01T00:00:00.000Z" });
    expect(pass(run, 9999)).toEqual([]);
    pass(run, 1);
    expect(run.open[0]).toMatchObject({
      urgency: "HIGH",
      queue: "mine",
      overdue: true,
      snoozed_until: null,
      claimed_by: operator,
    });
    pass(run);
    expect(run.open[0]).toMatchObject({ urgency: "CRITICAL", queue: "pager" });
    pass(run);
    expect([run.open[0]!.deadline, pass(run), run.statuses.a]).toEqual([null, [], "awaiting_approval"]);
  });

  test("rerouting takes the item from whoever sat on it", () => {
    const run = gated({ deadlines: { MEDIUM: after("reroute", { queue: "leads" }) } });
    run.give(operator, { type: "claim", escalationId: run.open[0]!.id });
    pass(run);
    expect(run.open[0]).toMatchObject({ queue: "leads", status: "open", claimed_by: null, deadline: null });
  });

  test("a rejection by a deadline drops what depends on the step, and tells the agent that it expired", () => {
    const run = gated({ deadlines: { MEDIUM: after("reject") } });
    const [escalation] = run.open;
    run.give(operator, { type: "claim", escalationId: escalation!.id });
    pass(run);
    expect(run.statuses).toEqual({ a: "skipped", b: "skipped" });
    expect(run.run.brief.guidance).toMatchObject([{ step_id: "a", text: expect.stringContaining("expired") }]);
    expect(refusalOf(() => run.resolve(escalation, "approve")).message).toContain("deadline passed");
  });

  test("a call that only expired may be asked for again, and one that was rejected may not", () => {
    const run = calls({ approval_rules: [large], deadlines: { MEDIUM: after("reject") } });
    const ask = (id) => run.call(id, "save", { amount: 900 });
    ask("1");
    pass(run);
    expect(ask("1")).toMatchObject({
      action: "rejected",
      cause: "expired",
      reason: expect.stringContaining("ask again"),
    });
    expect([ask("2").action, run.open.length]).toEqual(["wait", 1]);
    run.resolve(run.open[0], "reject");
    expect([ask("2").cause, ask("3").cause, ask("1").cause, run.open]).toEqual(["rejected", "rejected", "expired", []]);
  });

  test("a call whose outcome is unknown is not repeated when its escalation expires", () => {
    const run = calls({ deadlines: { HIGH: after("reject") } });
    run.lapse(run.call("1", "pay").task);
    pass(run);
    expect(run.call("2", "pay").action).not.toBe("execute");
  });

  test("an item that cannot be rejected is raised", () => {
    const run = saving({ deadlines: { MEDIUM: after("reject") } });
    run.give(SYSTEM, { type: "notice_silence", cutoff: run.now });
    pass(run);
    expect(run.open).toMatchObject([{ reason: "AGENT_SILENT", urgency: "HIGH", expired: false }]);
  });

  test("an item of a run that has ended is raised, where its deadline would abort the run", () => {
    const run = saving({ deadlines: { MEDIUM: after("abort") } });
    run.finish();
    const checked = checkRun(checkedRun(run.run), run.policy.checks);
    const report = { ...checked, steps: [{ ...checked.steps[0], status: "failure" }] };
    run.give(operator, { type: "record_check", report });
    pass(run);
    expect([run.status, run.open]).toMatchObject(["succeeded", [{ urgency: "HIGH", overdue: true, deadline: null }]]);
  });

  test("a model's report can bring a deadline forward, and never puts it off", () => {
    const deadlines = [1, 100].map((after_s) => {
      const run = gated({ deadlines: { MEDIUM: after("raise"), HIGH: { after_s, action: "abort" } } });
      const { id: escalationId, report } = run.open[0]!;
      run.give(SYSTEM, { type: "accept_report", escalationId, judgement: { ...report, urgency: "HIGH" } });
      return run.open[0]!.deadline!.at;
    });
    expect(deadlines).toEqual(["2030-01-01T00:00:01.000Z", "2030-01-01T00:00:10.000Z"]);
  });

  test.each([
    ["raise", "proposed", "waiting"],
    ["reject", "rejected", "running"],
    ["abort", "rejected", "aborted"],
  ])("a proposed patch whose deadline says %s is then %s", (action, status, runStatus) => {
    const run = saving({ deadlines: { MEDIUM: after(action) } });
    const patch = run.propose([{ operation: "MODIFY", target_step_id: "a", new_step_definition: { tool: "save" } }]);
    run.wait(10_000);
    run.give(SYSTEM, { type: "pass_patch_deadline", id: patch.id });
    expect([run.patch(patch).status, run.patch(patch).overdue, run.status]).toEqual([status, true, runStatus]);
    expect(run.step("a").definition.args).toEqual({ amount: 900 });
  });
});
