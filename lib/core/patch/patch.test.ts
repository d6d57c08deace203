import { describe, expect, test } from "vitest";
import {
  faultCodes,
  operator,
  otherReviewer,
  refusalOf,
  reviewer,
  TestRun,
  TOOLS,
} from "../../../test/support/run-kit";

const from = (id) => ({ value: { $from: id } });
const STEPS = [
  { id: "order", tool: "look" },
  { id: "refund", tool: "pay", args: from("order") },
  { id: "email", tool: "save", depends_on: ["refund"] },
  { id: "stats", tool: "look" },
];
const refunds = (more = {}) => new TestRun({ steps: STEPS, constraints: ["Be kind"], ...more });
const on = (operation, target_step_id, more = {}) => ({ operation, target_step_id, ...more });
const insert = (step) => ({ operation: "INSERT", new_step_definition: step });
const modify = (run, id, fields, more = {}) =>
  on("MODIFY", id, { new_step_definition: { ...run.step(id).definition, ...fields }, ...more });
const reorder = (id, depends_on) => on("REORDER", id, { new_step_definition: { depends_on } });

describe("the validator", () => {
  test("names every fault, each with its step, and changes nothing", () => {
    const run = refunds({ tools: [...TOOLS, { name: "strict", input_schema: { required: ["id"] } }] });
    run.finish();
    const before = run.run;
    const operations = [
      on("SKIP", "ghost"),
      insert({ id: "email", tool: "look" }),
      on("DELETE", "order"),
      insert({ id: "x", tool: "teleport" }),
      insert({ id: "y", tool: "strict" }),
      reorder("refund", ["email"]),
    ];
    expect(faultCodes(() => run.propose(operations))).toEqual([
      "unknown_step ghost",
      "duplicate_step email",
      "completed_step_changed order",
      "unknown_tool x",
      "invalid_args y",
      "dangling_reference refund",
      "cycle refund",
    ]);
    expect(run.run).toBe(before);
  });

  test("refuses a patch that changes nothing", () => {
    const run = refunds();
    for (const operations of [[], [on("RETAIN", "order"), modify(run, "email", {}), on("RETRY", "stats")]]) {
      expect(faultCodes(() => run.propose(operations))).toEqual(["empty_patch"]);
    }
  });

  test("lets a step that only waited for a deleted one inherit what that waited for", () => {
    const run = refunds();
    run.approve(run.propose([on("DELETE", "refund")]));
    expect([run.step("email").definition.depends_on, run.run.head.plan_version]).toEqual([["order"], 2]);
  });
});

describe("the risk", () => {
  const gated = () => new TestRun({ steps: [{ id: "a", tool: "look", requires_approval: true }] });
  const emailed = () => {
    const run = new TestRun({
      steps: [
        { id: "email", tool: "save" },
        { id: "b", tool: "look" },
      ],
    });
    run.finish();
    return run;
  };

  test.each([
    ["low", "only reads", refunds, () => [on("DELETE", "stats")]],
    [
      "low",
      "adds a constraint",
      refunds,
      () => [{ operation: "SET_CONSTRAINTS", constraints: ["Be kind", "Be quick"] }],
    ],
    ["medium", "writes", refunds, () => [on("DELETE", "email")]],
    ["high", "leads to a payment", refunds, (run) => [modify(run, "order", { args: { id: 2 } })]],
    [
      "high",
      "replaces a payment",
      () => new TestRun({ steps: [{ id: "a", tool: "pay" }] }),
      (run) => [modify(run, "a", { tool: "look" })],
    ],
    ["high", "inserts a deletion", refunds, () => [insert({ id: "x", tool: "purge" })]],
    ["high", "drops a constraint", refunds, () => [{ operation: "SET_CONSTRAINTS", constraints: [] }]],
    ["high", "is in a high-risk run", () => refunds({ risk_level: "high" }), () => [on("DELETE", "stats")]],
    ["high", "removes an approval", gated, (run) => [modify(run, "a", { requires_approval: false })]],
    [
      "high",
      "swaps a gated step for an ungated twin",
      gated,
      () => [on("DELETE", "a"), insert({ id: "b", tool: "look" })],
    ],
    ["low", "drops a gated step", gated, () => [on("DELETE", "a")]],
    ["high", "redoes a finished write", emailed, () => [on("RETRY", "email", { rollback: true })]],
  ])("is %s for a patch that %s", (risk, _, make, operations) => {
    const run = make();
    expect(run.propose(operations(run)).assessment).toMatchObject({ risk, requires_human_review: risk === "high" });
  });

  test("being high, takes a reviewer who is none of the authors, unless the rule is off", () => {
    const run = refunds();
    const patch = run.propose([on("DELETE", "refund")], reviewer);
    expect(refusalOf(() => run.approve(patch, operator)).code).toBe("reviewer_required");
    expect(refusalOf(() => run.approve(patch, reviewer)).code).toBe("two_person_rule");
    run.policy = { ...run.policy, two_person_rule: false };
    expect(refusalOf(() => run.approve(patch, operator)).code).toBe("reviewer_required");
    expect(run.approve(patch, reviewer).status).toBe("applied");
  });
});

describe("an open override", () => {
  test("holds the whole run until it is proposed, then its impact, until it is rejected", () => {
    const run = refunds();
    run.give(operator, {
      type: "override",
      override: { type: "REDIRECTION", instruction: "Go" },
      drafter: "model",
      maxSteps: 9,
    });
    const patchId = run.run.head.override_id;
    expect(run.next()).toEqual([]);
    expect(refusalOf(() => run.propose([on("DELETE", "email")])).code).toBe("override_open");
    const draft = { kind: "operations", summary: "Skips it", operations: [on("SKIP", "order")] };
    run.give(operator, { type: "accept_draft", patchId, round: 1, source: "model", draft });
    expect(run.next().map((task) => task.step_id)).toEqual(["stats"]);
    run.give(operator, { type: "reject", patchId, note: "No" });
    expect(run.next().map((task) => task.step_id)).toEqual(["order"]);
  });

  test("fails if its draft would take the run past the limit on steps", () => {
    const run = refunds();
    run.give(operator, {
      type: "override",
      override: { type: "REDIRECTION", instruction: "Go" },
      drafter: "model",
      maxSteps: 4,
    });
    const draft = {
      kind: "operations",
      summary: "Adds one",
      operations: [insert({ id: "x", tool: "look", args: {}, depends_on: [] })],
    };
    run.give(operator, {
      type: "accept_draft",
      patchId: run.run.head.override_id,
      round: 1,
      source: "model",
      draft,
      maxSteps: 4,
    });
    expect(run.open).toMatchObject([
      { reason: "PATCH_FAILED", report: { last_error: expect.stringContaining("at most 4 steps") } },
    ]);
  });

  test("outlives progress outside its impact", () => {
    const run = refunds();
    const patch = run.propose([modify(run, "refund", { title: "Refund" })]);
    run.finish();
    run.finish();
    expect(run.approve(patch).status).toBe("applied");
  });

  test("goes stale when its impact moves, says what changed, keeps its hold, and can be refreshed", () => {
    const run = refunds();
    const [order] = run.next(1);
    const patch = run.propose([modify(run, "order", { args: { id: 2 } }, { rollback: true })]);
    run.succeed(order);
    expect(run.patch(patch)).toMatchObject({
      status: "stale",
      problem: expect.stringContaining("running to succeeded"),
    });
    expect(refusalOf(() => run.approve(patch)).code).toBe("stale_digest");
    expect(run.next().map((task) => task.step_id)).toEqual(["stats"]);
    run.give(operator, { type: "refresh", patchId: patch.id });
    expect(refusalOf(() => run.approve(patch)).code).toBe("stale_digest");
    expect(run.approve(run.patch(patch)).assessment!.impact_assessment.invalidated_completed_steps).toEqual(["order"]);
  });
});

describe("redoing finished work", () => {
  const refunded = () => {
    const run = refunds();
    const tasks = [run.finish(), run.finish()];
    return { run, tasks };
  };
  const redo = on("RETRY", "order", { rollback: true });

  test("invalidates what followed, warns that the effect stands, and gives new keys", () => {
    const { run, tasks } = refunded();
    const patch = run.approve(run.propose([redo]));
    expect(patch.assessment!.impact_assessment).toMatchObject({
      invalidated_completed_steps: ["order", "refund"],
      affected_pending_steps: ["email"],
      unaffected_steps: ["stats"],
    });
    expect(patch.assessment!.diff.side_effects[0]!.text).toContain("stands and will happen a second time");
    for (const task of tasks) expect(run.finish().idempotency_key).not.toBe(task.idempotency_key);
  });

  test("warns too when a skip has hidden that the step ran", () => {
    const { run } = refunded();
    run.approve(run.propose([on("SKIP", "refund", { rollback: true })]));
    expect(run.propose([on("RETRY", "refund")]).assessment!.diff.side_effects).toMatchObject([
      { happened: "yes", repeats: true },
    ]);
  });

  test("counts an inserted step as the undoing only if it does not wait for the repeat", () => {
    const undoneBy = (args) => {
      const { diff } = refunded().run.propose([redo, insert({ id: "undo", tool: "void", args })]).assessment!;
      return diff.side_effects[0]!.undone_by;
    };
    expect([undoneBy({ id: 7 }), undoneBy(from("refund"))]).toEqual(["undo", null]);
  });
});

describe("a running step in the impact", () => {
  const changedWhileRunning = (tool, operations = (run) => [modify(run, "a", { args: { n: 2 } })]) => {
    const run = new TestRun({
      steps: [
        { id: "a", tool },
        { id: "b", tool: "look", depends_on: ["a"] },
      ],
    });
    const [task] = run.next();
    run.approve(run.propose(operations(run)));
    return { run, task: task! };
  };

  test("is interrupted if it is idempotent, and its result is not used", () => {
    const { run, task } = changedWhileRunning("look");
    expect(run.run.head.interrupts).toEqual([task.attempt_id]);
    run.succeed(task, "old");
    expect(run.next()).toMatchObject([{ step_id: "a", args: { n: 2 } }]);
  });

  test("is otherwise left to finish, and what replaces it runs once it is known to have failed", () => {
    const { run, task } = changedWhileRunning("save");
    expect([run.run.head.interrupts, run.next()]).toEqual([[], []]);
    run.fail(task, { kind: "invalid" });
    expect(run.next()).toMatchObject([{ step_id: "a", args: { n: 2 } }]);
  });

  test("brings a side effect that the patch did not want to a person, before the replacement runs", () => {
    const replace = () => [on("DELETE", "a"), insert({ id: "other", tool: "save" })];
    const { run, task } = changedWhileRunning("save", replace);
    run.succeed(task);
    expect([run.next(), run.open[0]!.allowed_actions]).toEqual([[], ["accept", "skip", "abort"]]);
    run.resolve(run.open[0], "accept");
    expect(run.next().map((next) => next.step_id)).toEqual(["b", "other"]);
  });
});

test("a proposed action gives way to a later one, and a rejected one leaves its escalation open", () => {
  const run = refunds();
  run.fail(run.next(1)[0], { kind: "auth" });
  const [escalation] = run.open;
  const skip = run.resolve(escalation, "skip", {}, reviewer)!;
  run.give(otherReviewer, { type: "reject", patchId: skip.id, note: "No" });
  expect(run.open).toMatchObject([{ id: escalation!.id, patch_id: null }]);
  const supply = run.resolve(escalation, "provide_output", { output: 1 })!;
  run.resolve(escalation, "retry");
  expect([supply.status, run.patch(supply).status, run.open]).toEqual(["proposed", "rejected", []]);
});

describe("an agent's revision", () => {
  test("is applied at once to steps not yet run, and refused for others", () => {
    const run = refunds();
    run.finish();
    expect(run.revise([modify(run, "refund", { title: "Pay back" })]).status).toBe("applied");
    const rollback = modify(run, "order", { title: "x" }, { rollback: true });
    expect(faultCodes(() => run.revise([rollback]))).toEqual(["completed_step_changed order"]);
    expect(faultCodes(() => run.revise([on("SET_OUTPUT", "refund", { output: 1 })]))).toEqual([
      "operation_not_allowed refund",
    ]);
  });

  test.each([
    ["drops a gate", (run) => [modify(run, "gated", { requires_approval: false })]],
    ["deletes a gated step", () => [on("DELETE", "gated")]],
    ["adds an ungated twin", () => [insert({ id: "twin", tool: "pay" })]],
    ["brings back a tool that a person dropped", () => [insert({ id: "again", tool: "save" })]],
    ["changes what a person changed", (run) => [modify(run, "stats", { args: {} })]],
    ["drops a constraint", () => [{ operation: "SET_CONSTRAINTS", constraints: [] }]],
  ])("waits for a person if it %s", (_, operations) => {
    const run = refunds({
      steps: [{ id: "gated", tool: "pay", requires_approval: true }, STEPS[3], { id: "email", tool: "save" }],
    });
    run.approve(run.propose([on("DELETE", "email"), modify(run, "stats", { args: { n: 1 } })]));
    expect(run.revise(operations(run)).status).toBe("proposed");
  });
});

test("a reviewer can still approve a call while a skip of it waits for review, which withdraws the skip", () => {
  const run = new TestRun({ steps: [{ id: "refund", tool: "pay", requires_approval: true }] });
  const skip = run.resolve(run.open[0], "skip");
  run.resolve(run.open[0], "approve", {}, reviewer);
  expect([run.patch(skip!).status, run.next().length]).toEqual(["rejected", 1]);
});

describe("an agent that turns another step of the same tool into the call", () => {
  const twins = (more) =>
    new TestRun({
      steps: [
        { id: "large", tool: "save", args: { amount: 1000 }, ...more },
        { id: "small", tool: "save", args: { amount: 1 } },
      ],
    });
  const raise = (run) => run.revise([modify(run, "small", { args: { amount: 1000 } })]);

  test("that waits for approval needs a person", () => {
    expect(raise(twins({ requires_approval: true })).status).toBe("proposed");
  });

  test("that a person dropped needs a person", () => {
    const run = twins({});
    run.approve(run.propose([on("DELETE", "large")]));
    expect(raise(run).status).toBe("proposed");
  });
});
