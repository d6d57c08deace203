import { expect, test } from "vitest";
import type { RunView } from "@/lib/contract/runs";
import type { StepChange } from "@/lib/core/patch/patch";
import { graphStepsOf } from "./graph-step";
import { changeMarks, linksAmong } from "./link-marks";

const call = (id: string, fields: object = {}) => ({
  id,
  tool: "look",
  args: {},
  depends_on: [],
  status: "succeeded",
  verdict: null,
  ...fields,
});

function drawn(fields: object) {
  const run = { backtracks: [], last_check: null, ...fields } as unknown as RunView;
  const steps = graphStepsOf(run);
  const links = linksAmong(steps, run.open);
  return {
    captions: steps.map(({ caption, note }) => (note ? `${caption}: ${note}` : caption)),
    links: links.map(({ from, to, kind }) => `${from} ${kind} ${to}`).sort(),
  };
}

test("an open run forks at the call that it went back to", () => {
  const backtrack = {
    status: "applied",
    step_id: "c",
    reason: "Gone",
    backtrack_target_step_id: "a",
    alternative_branch_id: "mirror",
    abandoned_step_ids: ["b", "c"],
  };
  expect(drawn({ open: true, steps: ["a", "b", "c", "d"].map((id) => call(id)), backtracks: [backtrack] })).toEqual({
    captions: ["Went back here", "Abandoned", "Dead end: Gone", "Succeeded"],
    links: ["a left b", "a taken d", "b sequence c"],
  });
});

test("doubt spreads along data links alone, until a person accepts the output", () => {
  const plan = (vouched: boolean) => ({
    open: false,
    steps: [
      call("a", { vouched, verdict: { status: "degraded", downstream_impact: ["b"] } }),
      call("b", { args: { rows: { $from: "a" } } }),
      call("c", { depends_on: ["a"] }),
    ],
  });
  expect(drawn(plan(false))).toEqual({
    captions: ["Degraded", "Affected", "Succeeded"],
    links: ["a order c", "a spread b"],
  });
  expect(drawn(plan(true))).toEqual({ captions: Array(3).fill("Succeeded"), links: ["a data b", "a order c"] });
});

test("a diff marks the links that a step gains and loses", () => {
  const change = {
    step_id: "d",
    before: call("d", { depends_on: ["a", "b"] }),
    after: call("d", { depends_on: ["a"], args: { rows: { $from: "c" } } }),
  };
  expect(changeMarks(change as unknown as StepChange).map(({ from, kind }) => `${from} ${kind}`)).toEqual([
    "c added",
    "b removed",
  ]);
});
