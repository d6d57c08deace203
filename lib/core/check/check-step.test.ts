import { describe, expect, it } from "vitest";
import type { Json } from "../json";
import type { Tool } from "../plan/tool";
import { checkStep, needsReview } from "./check-step";
import type { CheckedStep } from "./checked-step";
import { checkSettingsFaults, checkSettingsSchema } from "./failure-mode";
import { stepVerdictSchema } from "./report";

const reader: Tool = { name: "query", effect: "read", idempotent: true };
const writer: Tool = { name: "pay", effect: "financial", idempotent: false };

function check(output: Json | undefined, step: Partial<CheckedStep> = {}, settings: object = {}) {
  const whole = { id: "s", name: "S", tool: reader, args: {}, output, reads: [], ...step };
  return stepVerdictSchema.parse(checkStep(whole, checkSettingsSchema.parse(settings)));
}

describe("expect", () => {
  it("fails an output that does not fit, and points at the place", () => {
    expect(check({ total: "40" }, { expect: { properties: { total: { type: "number" } } } })).toMatchObject({
      status: "failure",
      failure_mode: "expect_mismatch",
      evidence: [{ path: "/total", quote: "40", note: "/total must be number" }],
    });
  });

  it.each<[Json, Json]>([
    [[], { type: "array" }],
    [{ rows: [], count: 0 }, { properties: { rows: { minItems: 0 } } }],
    [{ rows: [] }, { properties: { rows: { $ref: "#/$defs/list" } }, $defs: { list: { type: "array" } } }],
    [null, { anyOf: [{ type: "null" }, { type: "object" }] }],
    [{ exit_code: 3, stdout: "" }, { properties: { exit_code: { enum: [0, 3] } } }],
  ])("has the last word on %j", (output, schema) => {
    expect(check(output).status).not.toBe("success");
    expect(check(output, { expect: schema as never }).status).toBe("success");
  });

  it.each<[Json, Json]>([
    [{ rows: [] }, { type: "object" }],
    [{ error: "Locked" }, { type: "object" }],
    ["Error: locked", { type: "string" }],
  ])("does not excuse %j, which it does not cover", (output, schema) => {
    expect(check(output, { expect: schema as never }).status).not.toBe("success");
  });

  it("overrules the tool's schema only where it speaks", () => {
    const tool = { ...reader, output_schema: { minItems: 1, required: ["id"] } };
    expect(check([], { tool }).failure_mode).toBe("schema_mismatch");
    expect(check([], { tool, expect: { type: "array" } }).status).toBe("success");
    expect(check({ a: 1 }, { tool, expect: { type: "object" } }).failure_mode).toBe("schema_mismatch");
  });
});

it("flags effects only from a tool that claims to read", () => {
  expect(check(1, { effects: ["Sent a mail"] }).failure_mode).toBe("undeclared_effect");
  expect(check(1, { effects: ["Sent a mail"], tool: writer }).status).toBe("success");
});

it("tells a lost result, a reported failure and a skipped step from an empty output", () => {
  expect(check(undefined)).toMatchObject({ status: "unknown", failure_mode: "output_not_recorded" });
  expect(check(undefined, { error: "Boom" })).toMatchObject({ status: "failure", failure_mode: "reported_failure" });
  expect(check(undefined, { skipped: true }).status).toBe("skipped");
});

it("never advises repeating a step that is not idempotent", () => {
  expect(check("Error: busy")).toMatchObject({ recommended_action: "retry", recoverable: true });
  expect(check("Error: busy", { tool: writer })).toMatchObject({ recommended_action: "escalate", recoverable: false });
});

it("says that criteria in words were not judged", () => {
  expect(check(1).success_criteria).toBe("none");
  expect(check(1, { tool: { ...reader, success_criteria: "Is fresh" } }).success_criteria).toBe("not_judged");
});

describe("a user's settings", () => {
  const stale = { id: "stale", description: "It came from the cache", match: { path: "/from", equals: "cache" } };

  it.each([
    [{ path: "/from", equals: "cache" }, "cache"],
    [{ contains: "CACHE" }, "cache"],
    [{ path: "/from", pattern: "c.c" }, "cac"],
    [{ schema: { properties: { from: { const: "cache" } } } }, '{"from":"cache"}'],
  ])("add a mode that matches by %j", (match, quote) => {
    const settings = { added: [{ ...stale, match }] };
    expect(check({ from: "cache" }, {}, settings)).toMatchObject({ failure_mode: "stale", evidence: [{ quote }] });
    expect(check({ from: "live" }, {}, settings).status).toBe("success");
  });

  it("keep a mode to its tools", () => {
    expect(check({ from: "cache" }, {}, { added: [{ ...stale, tools: ["other"] }] }).status).toBe("success");
  });

  it("turn a mode off for one tool or for all, and leave the other modes on", () => {
    expect(check([], {}, { disabled: [{ mode: "empty_result" }] }).status).toBe("success");
    expect(check([], {}, { disabled: [{ mode: "empty_result", tool: "query" }] }).status).toBe("success");
    expect(check([], {}, { disabled: [{ mode: "empty_result", tool: "other" }] }).status).toBe("degraded");
    expect(check("Error: no", {}, { disabled: [{ mode: "empty_result" }] }).status).toBe("failure");
  });

  it("are refused with every fault named", () => {
    const settings = checkSettingsSchema.parse({
      added: [
        stale,
        { ...stale, id: "timeout" },
        { ...stale, id: "a", match: {} },
        { ...stale, id: "b", match: { pattern: "(a)\\1" } },
        { ...stale, id: "c", match: { schema: { type: "text" } } },
        { ...stale, id: "d", recommended_action: "continue" },
      ],
      disabled: [{ mode: "stale" }, { mode: "stail" }, { mode: "expect_mismatch" }],
    });
    expect(checkSettingsFaults(settings).map(({ code, path }) => `${code} ${path}`)).toEqual([
      "duplicate_mode /added/1",
      ...[2, 3, 4, 5].map((index) => `invalid_mode /added/${index}`),
      "unknown_mode /disabled/1",
      "invalid_mode /disabled/2",
    ]);
  });
});

describe("needsReview", () => {
  it("holds findings and unknowns, and not a failure that the step reported", () => {
    const holds = (verdict: ReturnType<typeof check>) => needsReview(verdict, { tool: reader }, "low");
    expect([check("Error: no"), check([]), check(undefined)].map(holds)).toEqual([true, true, true]);
    expect([check(1), check(1, { skipped: true }), check(1, { error: "No" })].map(holds)).toEqual([
      false,
      false,
      false,
    ]);
  });

  it("lets a usable output through only from a read, in a run that is not high-risk", () => {
    const usable = { ...check([]), recommended_action: "continue" as const };
    expect(needsReview(usable, { tool: reader }, "medium")).toBe(false);
    expect(needsReview(usable, { tool: reader }, "high")).toBe(true);
    expect(needsReview(usable, { tool: writer }, "low")).toBe(true);
  });
});
