import fc from "fast-check";
import { expect, test } from "vitest";
import type { RunView } from "@/lib/contract/runs";
import { sortSteps } from "@/lib/core/plan/graph";
import { folded, foldsOf } from "./folds";
import { graphStepsOf, inTrouble } from "./graph-step";
import { linksAmong } from "./link-marks";

function pictureOf(rows: [status: string, after: number[]][]) {
  const run = {
    backtracks: [],
    steps: rows.map(([status, after], n) => ({ id: `s${n}`, args: {}, status, depends_on: after.map((m) => `s${m}`) })),
  };
  const steps = graphStepsOf(run as unknown as RunView);
  return { steps, links: linksAmong(steps, false) };
}
const chain = (...statuses: string[]) => pictureOf(statuses.map((status, n) => [status, n > 0 ? [n - 1] : []]));
const done = (times: number) => Array<string>(times).fill("succeeded");

test("a finished stretch folds, short of the step that leads to a trouble", () => {
  const picture = chain(...done(6), "failed", "pending");
  const { steps, links } = folded(picture, foldsOf(picture, Boolean), false);
  expect(steps.map(({ definition }) => definition.title ?? definition.id)).toEqual([
    "5 finished steps",
    "s5",
    "s6",
    "s7",
  ]);
  expect(links).toHaveLength(3);
});

test("a fold shows the trouble of a step that went wrong inside it", () => {
  const folds = foldsOf(chain(...done(6)), Boolean);
  expect(folded(chain(...done(2), "failed", ...done(3)), folds, false).steps).toMatchObject([
    { definition: { title: "6 steps" }, caption: "Failed", note: "s2", weight: "strong" },
  ]);
});

test("folding hides only what has finished, loses no step, and makes no loop", () => {
  const statuses = [...done(12), "skipped", "failed", "held", "pending", "running", "abandoned"];
  const rows = fc.array(fc.tuple(fc.constantFrom(...statuses), fc.array(fc.nat(), { maxLength: 3 })), {
    size: "max",
    maxLength: 40,
  });
  let foldsSeen = 0;
  const property = fc.property(rows, (all) => {
    const picture = pictureOf(all.map(([status, after], n) => [status, n === 0 ? [] : after.map((m) => m % n)]));
    const { steps, links } = folded(picture, foldsOf(picture, Boolean), false);
    const hidden = steps.flatMap((step) => step.folded ?? []);
    expect(hidden.filter(({ caption }) => caption !== "Succeeded" && caption !== "Skipped")).toEqual([]);
    expect(steps.filter(inTrouble)).toEqual(picture.steps.filter(inTrouble));
    expect(steps.flatMap((step) => step.folded ?? step)).toHaveLength(all.length);
    const needs = (id: string) => links.filter(({ to }) => to === id).map(({ from }) => from);
    expect(sortSteps(new Map(steps.map(({ definition: { id } }) => [id, needs(id)]))).cycles).toEqual([]);
    foldsSeen += steps.filter((step) => step.folded).length;
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
  expect(foldsSeen).toBeGreaterThan(100);
});
