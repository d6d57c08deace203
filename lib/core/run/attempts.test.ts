import { describe, expect, test } from "vitest";
import { agent, faultCodes, operator, refusalOf, reviewer, TestRun, TOOLS } from "../../../test/support/run-kit";
import { SYSTEM } from "../actor";
import { fingerprintOf } from "../escalation/fingerprint";
import { toolInputSchema } from "../plan/tool";

const single = (tool, more = {}) => new TestRun({ steps: [{ id: "a", tool, backoff_ms: 0, ...more }] });

describe("a failed attempt", () => {
  test.each([
    ["save", { kind: "timeout", retryable: true }, "OUTCOME_UNKNOWN"],
    ["save", { kind: "connection" }, "OUTCOME_UNKNOWN"],
    ["save", { kind: "server" }, "OUTCOME_UNKNOWN"],
    ["save", {}, "OUTCOME_UNKNOWN"],
    ["save", { kind: "server", retryable: true }, undefined],
    ["save", { kind: "rate_limit" }, undefined],
    ["save", { retryable: false }, "NON_RETRYABLE_ERROR"],
    ["save", { kind: "invalid", code: "output_refused" }, "OUTCOME_UNKNOWN"],
    ["upsert", { kind: "timeout" }, undefined],
    ["look", {}, undefined],
    ["look", { kind: "auth" }, "NON_RETRYABLE_ERROR"],
    ["look", { kind: "invalid", retryable: true }, undefined],
    ["look", { code: "output_refused" }, "NON_RETRYABLE_ERROR"],
  ])("of %s with %j leads to %s", (tool, error, reason) => {
    const run = single(tool);
    run.fail(run.next()[0], error);
    expect(run.open[0]?.reason).toBe(reason);
    expect(run.next()).toHaveLength(reason ? 0 : 1);
  });

  test("is retried under one key, a person's retry too, which brings a fresh budget", () => {
    const run = single("pay", { max_attempts: 2 });
    const keys = new Set();
    const spend = () => {
      for (const message of ["Gateway 503", "Gateway 502"]) {
        const [task] = run.next();
        keys.add(task!.idempotency_key);
        run.fail(task, { message, kind: "server", retryable: true }, ["Reserved the amount"]);
      }
    };
    spend();
    expect(run.status).toBe("waiting");
    expect(run.open[0]).toMatchObject({
      urgency: "HIGH",
      source: "rules",
      report: {
        escalation_reason: "RETRY_BUDGET_EXHAUSTED",
        action_name: "pay",
        attempts_made: 2,
        last_error: "Gateway 502",
      },
    });
    expect(run.open[0]!.report.state_at_failure).toContain("Reserved the amount");
    expect(run.resolve(run.open[0], "retry")).toMatchObject({ status: "applied" });
    spend();
    expect([keys.size, run.step("a").attempt_ids.length, run.open.length]).toEqual([1, 4, 1]);
  });

  test("waits out a doubling backoff, or a longer retry_after_s", () => {
    const run = single("look", { backoff_ms: 1000, max_attempts: 4 });
    let [task] = run.next();
    for (const [error, least, most] of [
      [{}, 1000, 1250],
      [{}, 2000, 2500],
      [{ retry_after_s: 30 }, 30_000, 30_000],
    ] as const) {
      run.fail(task, error);
      run.wait(least - 1);
      expect([run.next(), run.status]).toEqual([[], "running"]);
      run.wait(most - least + 1);
      [task] = run.next();
    }
    expect(task).toBeDefined();
  });

  test("of unknown outcome is retried only as the risk rule allows", () => {
    const run = single("pay");
    run.fail(run.next()[0], { kind: "timeout" });
    const patch = run.resolve(run.open[0], "retry")!;
    expect([patch.status, run.open.length, run.next()]).toEqual(["proposed", 1, []]);
    expect(patch.assessment!.diff.side_effects[0]!.text).toContain("could happen a second time");
    run.approve(patch);
    expect(run.run.escalations.values().next().value!.resolution).toMatchObject({ action: "retry", by: operator });
    expect(run.next()).toHaveLength(1);
  });
});

describe("a result", () => {
  test("may be sent twice, but not changed", () => {
    const run = single("look");
    const task = run.finish({ a: 1, b: 2 });
    expect(run.succeed(task, { b: 2, a: 1 })).toEqual([]);
    expect(refusalOf(() => run.succeed(task, { a: 2 })).kind).toBe("conflict");
  });

  test("that comes after the lease lapsed settles the doubt, even once a person has said to retry", () => {
    for (const retried of [false, true]) {
      const run = single("save");
      const [task] = run.next();
      run.lapse(task);
      expect(run.open[0]!.reason).toBe("OUTCOME_UNKNOWN");
      if (retried) run.resolve(run.open[0], "retry");
      run.succeed(task, "saved");
      expect([run.status, run.step("a").output, run.open]).toEqual(["succeeded", "saved", []]);
    }
  });

  test("that is a late, known failure leads to another attempt", () => {
    const run = single("save");
    const [task] = run.next();
    run.lapse(task);
    run.fail(task, { kind: "rate_limit" });
    expect([run.open.length, run.next().length]).toEqual([0, 1]);
  });

  test("that shows a side effect happened twice is brought to a person before the run ends", () => {
    const run = single("save");
    const [first] = run.next();
    run.lapse(first);
    run.resolve(run.open[0], "retry");
    const [second] = run.next();
    run.succeed(first);
    run.succeed(second);
    expect([run.status, run.open[0]!.reason]).toEqual(["waiting", "PARTIAL_FAILURE"]);
    run.resolve(run.open[0], "accept");
    expect(run.status).toBe("succeeded");
  });

  test("is still recorded after an abort, which asks the agent to stop", () => {
    const run = single("save");
    const [task] = run.next();
    run.give(operator, { type: "abort", note: null });
    expect(run.run.head.interrupts).toEqual([task!.attempt_id]);
    run.succeed(task);
    expect([run.status, run.statuses.a, run.run.head.interrupts]).toEqual(["aborted", "succeeded", []]);
  });
});

describe("data flow", () => {
  const tools = [...TOOLS, { name: "add", effect: "read", input_schema: { properties: { n: { type: "number" } } } }];
  const steps = [
    { id: "order", tool: "look" },
    { id: "sum", tool: "add", args: { n: { $from: "order", path: "/total" } } },
  ];

  test("hands a step the output that it names, and treats that as data", () => {
    const run = new TestRun({ steps: [steps[0], { id: "b", tool: "look", args: { all: [{ $from: "order" }] } }] });
    run.finish({ $from: "elsewhere" });
    expect(run.next()[0]!.args).toEqual({ all: [{ $from: "elsewhere" }] });
  });

  test.each([[{ sum: 40 }], [{ total: "forty" }]])("escalates, naming the source, when that gave %j", (output) => {
    const run = new TestRun({ tools, steps });
    run.finish(output);
    expect(run.next()).toEqual([]);
    expect(run.open[0]).toMatchObject({ reason: "NON_RETRYABLE_ERROR", step_id: "sum" });
    expect(run.open[0]!.report.last_error).toContain('"order"');
  });

  test("takes, of several sources, the one whose branch was taken", () => {
    const run = new TestRun({
      steps: [
        { id: "choose", branches: ["api", "scrape"] },
        { id: "fetch", tool: "look", branch: "api" },
        { id: "crawl", tool: "look", branch: "scrape" },
        { id: "use", tool: "look", args: { page: { $from: ["crawl", "fetch"] } } },
      ],
    });
    run.finish("from the API");
    expect(run.finish().args).toEqual({ page: "from the API" });
    expect([run.status, run.statuses.crawl]).toEqual(["succeeded", "dormant"]);
  });
});

describe("an approval", () => {
  test("is asked for each of several parallel steps, and each is answered by itself", () => {
    const run = new TestRun({ steps: ["a", "b", "c"].map((id) => ({ id, tool: "save", requires_approval: true })) });
    const [a, , c] = run.open;
    run.resolve(c, "approve");
    run.resolve(a, "reject");
    expect(run.next().map((task) => task.step_id)).toEqual(["c"]);
    expect(run.statuses).toEqual({ a: "skipped", b: "awaiting_approval", c: "running" });
  });

  test("of a financial call needs a reviewer and the digest, and is asked for again if the arguments change", () => {
    const args = { amount: { $from: "order", path: "/total" } };
    const run = new TestRun({
      steps: [
        { id: "order", tool: "look" },
        { id: "pay", tool: "pay", args, requires_approval: true },
      ],
    });
    run.finish({ total: 40 });
    const [gate] = run.open;
    expect(gate!.call).toMatchObject({
      args: { amount: 40 },
      sources: [{ at: "/amount", step_id: "order", path: "/total" }],
    });
    expect(refusalOf(() => run.resolve(gate, "approve")).kind).toBe("forbidden");
    expect(refusalOf(() => run.resolve(gate, "approve", { digest: null }, reviewer)).kind).toBe("invalid");
    expect(refusalOf(() => run.resolve(gate, "approve", { digest: "other" }, reviewer)).kind).toBe("conflict");
    run.resolve(gate, "approve", {}, reviewer);

    run.approve(run.propose([{ operation: "RETRY", target_step_id: "order", rollback: true }]));
    run.finish({ total: 400 });
    expect([run.next(), run.open[0]!.call!.args]).toEqual([[], { amount: 400 }]);
  });
});

describe("skipping", () => {
  const steps = [
    { id: "a", tool: "look" },
    { id: "waits", tool: "look", depends_on: ["a"] },
    { id: "reads", tool: "look", args: { x: { $from: "a" } } },
  ];
  const after = (action) => {
    const run = new TestRun({ steps });
    run.fail(run.next()[0], { kind: "auth" });
    run.resolve(run.open[0], action);
    return run.statuses;
  };

  test("lets what only waited go on, and asks about what needed the output", () => {
    expect(after("skip")).toEqual({ a: "skipped", waits: "pending", reads: "failed" });
  });

  test("by rejection takes all that depends on the step with it", () => {
    expect(after("reject")).toEqual({ a: "skipped", waits: "skipped", reads: "skipped" });
  });
});

describe("the catalog", () => {
  const change = (run, tools) =>
    run.give(agent, { type: "change_tools", tools: tools.map((tool) => toolInputSchema.parse(tool)) });

  test("cannot be weakened, not even by withdrawing a tool first", () => {
    const run = single("look");
    change(run, [TOOLS[0]]);
    const weaker = [TOOLS[0], { name: "pay", effect: "write" }, { name: "save", idempotent: true }];
    expect(faultCodes(() => change(run, weaker))).toEqual(["tool_weakened", "tool_weakened"]);
  });

  test("that loses a ready step's tool calls a person", () => {
    const run = single("save");
    change(run, [TOOLS[0]]);
    expect(run.open[0]!.report.blocking_issue).toContain('no longer offers "save"');
  });

  test("that makes a gated call financial asks a reviewer in place of an operator", () => {
    const run = single("save", { requires_approval: true });
    change(run, [{ name: "save", effect: "financial" }]);
    expect(run.open).toMatchObject([{ needs_reviewer: true }]);
  });
});

test("work that nobody takes calls a person, until the agent is back", () => {
  const run = single("look");
  run.give(SYSTEM, { type: "notice_silence", cutoff: new Date(run.now.getTime() - 1) });
  expect(run.open).toEqual([]);
  run.give(SYSTEM, { type: "notice_silence", cutoff: run.now });
  run.give(SYSTEM, { type: "notice_silence", cutoff: run.now });
  expect(run.open).toMatchObject([{ reason: "AGENT_SILENT" }]);
  expect([run.next().length, run.open]).toEqual([1, []]);
});

test("a fingerprint leaves out ids, amounts and times, and keeps status codes", () => {
  const of = (message) => fingerprintOf("pay", { message });
  expect(of("HTTP 503 for order 1042 ($500.00) at 10:02")).toBe(of("HTTP 503 for order A-77 ($12) at 23:59:01"));
  expect(of("HTTP 503 for order 1042")).not.toBe(of("HTTP 502 for order 1042"));
});
