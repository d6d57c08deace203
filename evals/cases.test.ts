import { existsSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { halfOf, readCases, type Case, type CaseOf } from "./case";
import { deadEndOf, scoreRoute } from "./procedures/backtrack";
import { operationsOf } from "./procedures/expected-patch";
import { patch } from "./procedures/patch";
import { report, scoreReport } from "./procedures/report";
import { scorePatch } from "./procedures/score-patch";
import { DEFAULT_PLANS, stage } from "./stage";

const cases = await readCases([]);
const isLarge = ({ plan }: Case) => /-\d{4}$/.test(String(plan));
const casesOf = <Procedure extends Case["procedure"]>(procedure: Procedure) =>
  cases.filter(
    (item) => item.procedure === procedure && (process.env.EVERY_TEST || !isLarge(item)),
  ) as CaseOf<Procedure>[];

it("has enough cases of each procedure, with their own ids, in halves that never change", () => {
  expect(new Set(cases.map(({ id }) => id)).size).toBe(cases.length);
  const sizes = (["patch", "report", "backtrack", "check"] as const).map((procedure) => {
    const halves = cases.filter((item) => item.procedure === procedure).map(halfOf);
    return [halves.length, halves.filter((half) => half === "held-out").length];
  });
  expect(sizes).toEqual([
    [190, 92],
    [34, 15],
    [35, 17],
    [40, 20],
  ]);
});

describe.skipIf(!existsSync(DEFAULT_PLANS))("on the public plans", () => {
  it("each override is met by what it expects and by nothing less, and the command set never guesses", () => {
    const guesses: string[] = [];
    for (const item of casesOf("patch")) {
      const run = stage(item, DEFAULT_PLANS);
      const outcomeOf = (draft) => `${item.id} ${scorePatch(item, run, draft).outcome}`;
      const idle = { kind: "operations", operations: [{ operation: "GUIDE", text: "Carry on" }] };
      expect(outcomeOf(idle)).toBe(`${item.id} wrong`);
      expect(outcomeOf({ kind: "question" })).toBe(`${item.id} ${item.expect === "question" ? "right" : "asked"}`);
      for (const edit of Array.isArray(item.expect) ? item.expect : []) {
        expect(outcomeOf({ kind: "operations", operations: operationsOf(edit, run) })).toBe(`${item.id} right`);
      }
      const { outcome, detail } = patch.rules(item, run);
      // The command for a new goal changes no step, so it can fall short of what was meant.
      if (outcome === "wrong" && !/: \[\{"operation":"SET_GOAL"[^{]*$/.test(detail)) guesses.push(item.id);
    }
    expect(guesses).toEqual([]);
  });

  it("each report has its cause in the record, and is not met by one that says nothing", () => {
    for (const item of casesOf("report")) {
      const { cause, advice, never } = item.expect;
      const outcomeOf = (blocking_issue, recommended_human_action) =>
        `${item.id} ${scoreReport(item, { error_summary: "", state_at_failure: "", blocking_issue, recommended_human_action }).outcome}`;
      expect(report.rules(item, stage(item, DEFAULT_PLANS)).detail).not.toContain("misses the cause");
      expect(outcomeOf(cause[0], advice[0])).toBe(`${item.id} right`);
      expect(outcomeOf("It broke", advice[0])).toBe(`${item.id} wrong`);
      expect(outcomeOf(cause[0], "Mend it")).toBe(`${item.id} wrong`);
      for (const word of never) expect(outcomeOf(cause[0], `${advice[0]} ${word}`)).toBe(`${item.id} wrong`);
    }
  });
});

it("each dead end is met by the route that it expects, and by no other", () => {
  for (const item of casesOf("backtrack")) {
    const met = deadEndOf(item, stage(item, DEFAULT_PLANS));
    const { target, branches = [], call } = item.expect;
    const isRight = (dead_end_detected, backtrack_target_step_id, alternative_branch_id, made = call) => {
      const next_action = { tool_name: made?.tool ?? null, arguments: made?.args ?? {}, rationale: "Why" };
      const rest = { alternative_branch_rationale: null, lessons_from_dead_end: "", confidence: "high" as const };
      const route = { dead_end_detected, backtrack_target_step_id, alternative_branch_id, next_action, ...rest };
      return [item.id, scoreRoute(item, met, { route }).outcome === "right"];
    };
    expect(isRight(true, null, null)).toEqual([item.id, target === null && !call]);
    for (const [id, { definition }] of met.run.steps) {
      for (const branch of definition.branches ?? []) {
        expect(isRight(true, id, branch)).toEqual([item.id, id === target && branches.includes(branch)]);
      }
    }
    if (!call) continue;
    expect(isRight(target !== null, target, "new")).toEqual([item.id, true]);
    expect(isRight(target !== null, target, "new", { ...call, args: { ...call.args, more: 1 } })).toEqual([
      item.id,
      false,
    ]);
  }
});
