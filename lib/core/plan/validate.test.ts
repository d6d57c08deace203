import { describe, expect, test } from "vitest";
import { faultCodes, TestRun } from "../../../test/support/run-kit";
import { parseJson, type JsonObject } from "../json";
import { faultsInReadableParts } from "./explain";
import { mismatches, schemaProblem } from "./json-schema";
import { planSchema } from "./plan";
import { toolInputSchema } from "./tool";

describe("a plan", () => {
  test("is refused with every fault named", () => {
    const tools = [
      { name: "look", input_schema: { type: "object", required: ["id"] } },
      { name: "look", input_schema: { type: "object", required: ["id"] } },
      { name: "pay", compensate_with: "void", input_schema: { type: "money" } },
    ];
    const steps = [
      { id: "a", tool: "lok", depends_on: ["b"] },
      { id: "b", tool: "look", depends_on: ["a", "ghost"] },
      { id: "c", tool: "look", args: { id: { $from: 7 } }, branch: "nowhere" },
      { id: "d" },
      { id: "e", tool: "pay", depends_on: ["e"] },
      { id: "d", tool: "pay" },
    ];
    expect(faultCodes(() => new TestRun({ tools, steps }))).toEqual([
      "duplicate_tool",
      "invalid_schema",
      "unknown_tool",
      "unknown_tool a",
      "invalid_args b",
      "invalid_reference c",
      "missing_tool d",
      "duplicate_step d",
      "unknown_step b",
      "unknown_branch c",
      "cycle a",
      "cycle e",
    ]);
  });

  test("that fails its schema still has the faults of its other steps named", () => {
    const steps = [
      { id: "a", tool: "look", max_attempts: 0 },
      { id: "b", tool: "gone", depends_on: ["a"] },
    ];
    const faults = faultsInReadableParts({ goal: "g", tools: [{ name: "look" }], steps }, 10);
    expect(faults.map(({ code, path }) => [code, path])).toEqual([["unknown_tool", "/steps/1/tool"]]);
  });

  test("may not misspell a field, and may give null for one", () => {
    const parse = (step) => planSchema.safeParse({ goal: "g", labels: null, steps: [{ id: "a", tool: "t", ...step }] });
    expect(parse({ requires_aproval: true }).success).toBe(false);
    expect(parse({ title: null }).data?.tools).toEqual([{ name: "t", effect: "write", idempotent: false }]);
  });

  test("may be a chain of 10,000 steps, given last step first", () => {
    const steps = Array.from({ length: 10_000 }, (_, n) => ({
      id: `s${n}`,
      tool: "look",
      depends_on: n ? [`s${n - 1}`] : [],
    }));
    expect(new TestRun({ steps: steps.reverse() }).next()).toMatchObject([{ step_id: "s0" }]);
  });
});

test.each([
  [{ type: "function", function: { name: "t", parameters: { type: "object" }, strict: true } }, "write", false],
  [{ type: "function", name: "t", parameters: { type: "object" } }, "write", false],
  [{ name: "t", inputSchema: { type: "object" }, annotations: { readOnlyHint: true } }, "read", true],
  [{ name: "t", inputSchema: { type: "object" }, annotations: { idempotentHint: true } }, "delete", true],
  [{ name: "t", inputSchema: { type: "object" }, annotations: { destructiveHint: false } }, "write", false],
  [
    { name: "t", inputSchema: { type: "object" }, annotations: { readOnlyHint: true }, effect: "financial" },
    "financial",
    false,
  ],
])("the tool %j is taken as it is", (tool, effect, idempotent) => {
  expect(toolInputSchema.parse(tool)).toEqual({ name: "t", input_schema: { type: "object" }, effect, idempotent });
});

describe("a user's schema", () => {
  const fits = (schema: JsonObject, value, unknownAt: string[] = []) =>
    mismatches(schema, value, unknownAt).length === 0;

  test("may be of draft 7 or 2020-12, whether or not it says so", () => {
    const pair = [{ type: "string" }, { type: "number" }];
    const schemas = [
      { items: pair },
      { $schema: "http://json-schema.org/draft-07/schema#", items: pair },
      { prefixItems: pair },
    ];
    for (const schema of schemas) expect([fits(schema, ["a", 1]), fits(schema, ["a", "b"])]).toEqual([true, false]);
  });

  test("cannot stall the server with a pattern", () => {
    expect(fits({ pattern: "^(a+)+$" }, `${"a".repeat(5000)}!`)).toBe(false);
    expect(fits({ properties: { a: { pattern: "b" }, c: { pattern: "d" } } }, { a: "abc", c: "cde" })).toBe(true);
    expect(fits({ pattern: "^(?!x)(a+)+$" }, `${"a".repeat(5000)}!`)).toBe(true);
  });

  test("may share an $id with another, and is refused if it points outside itself", () => {
    expect([
      fits({ $id: "urn:example:x", type: "string" }, 1),
      fits({ $id: "urn:example:x", type: "number" }, 1),
    ]).toEqual([false, true]);
    expect(schemaProblem({ $ref: "other.json" })).toContain("other.json");
    expect(fits({ $ref: "#" }, 1)).toBe(false);
  });

  test("takes a big integer for an integer", () => {
    expect(fits({ type: "integer", minimum: 3 }, parseJson("12345678901234567890"))).toBe(true);
  });

  test("holds nothing against a reference, and still checks what stands beside it", () => {
    const schema = { properties: { n: { type: "number" }, o: { anyOf: [{ properties: { x: { type: "string" } } }] } } };
    const reference = { $from: "a" };
    expect(fits(schema, { n: reference, o: { x: reference } }, ["/n", "/o/x"])).toBe(true);
    expect(fits(schema, { n: "text", o: { x: reference } }, ["/o/x"])).toBe(false);
  });
});
