import { expect, it } from "vitest";
import type { Json } from "../json";
import { checkRun } from "./check-run";
import type { CheckedStep } from "./checked-step";
import { DEFAULT_CHECK_SETTINGS } from "./failure-mode";
import { checkReportSchema } from "./report";

const BAD = "Error: no";

function step(id: string, output: Json, ...reads: string[]): CheckedStep {
  return { id, name: id, tool: { name: "get", effect: "read", idempotent: true }, args: {}, output, reads };
}

function check(steps: CheckedStep[]) {
  const run = { workflow_id: "w", goal: "Report", risk_level: "low" as const, steps };
  return checkReportSchema.parse(checkRun(run, DEFAULT_CHECK_SETTINGS));
}

it("follows a failure through the data flow, and names only its root as a cascade", () => {
  const report = check([step("a", 1), step("b", BAD, "a"), step("c", [], "b"), step("d", 1, "c"), step("e", 1, "a")]);
  expect(report.steps.map((verdict) => verdict.downstream_impact)).toEqual([[], ["c", "d"], ["d"], [], []]);
  expect(report).toMatchObject({
    overall_status: "partial_failure",
    cascading_failures: [{ root_step_id: "b", affected_steps: ["c", "d"], propagation_path: ["b", "c", "d"] }],
    summary: "Checked 5 steps. Failed silently: b. Degraded: c. 2 later steps used an output that is in doubt.",
    requires_human_review: true,
    source: "rules",
  });
});

it.each<[string, CheckedStep[]]>([
  ["success", []],
  ["success", [step("a", 1), { ...step("b", BAD), skipped: true }]],
  ["degraded", [step("a", []), step("b", 1)]],
  ["partial_failure", [step("a", BAD), step("b", 1)]],
  ["failure", [step("a", BAD), step("b", 1, "a")]],
])("calls a run a %s", (status, steps) => {
  expect(check(steps).overall_status).toBe(status);
});

it("lists the whole spread of one failure in a chain of 10,000, and the nearest steps when all fail", () => {
  const chain = (fails: (index: number) => boolean) =>
    check(Array.from({ length: 10_000 }, (_, index) => step(`s${index}`, fails(index) ? BAD : 1, `s${index - 1}`)));
  expect(chain((index) => index === 0).cascading_failures[0]?.affected_steps).toHaveLength(9999);

  const report = chain(() => true);
  expect(report.steps.flatMap((verdict) => verdict.downstream_impact).length).toBeLessThanOrEqual(100_000);
  expect(report.steps[0]?.downstream_impact.slice(0, 2)).toEqual(["s1", "s2"]);
  expect(report.summary).toContain(
    "9,999 later steps used an output that is in doubt. The lists name only the nearest",
  );
});
