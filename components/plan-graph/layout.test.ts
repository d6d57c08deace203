import { expect, test } from "vitest";
import type { StepDefinition } from "@/lib/core/plan/step";
import { layOut, NODE } from "./layout";
import { linksOf, nearest } from "./links";

const step = (id: string, rest: Partial<StepDefinition> = {}): StepDefinition => ({
  id,
  args: {},
  depends_on: [],
  ...rest,
});
const tree = (size: number) =>
  Array.from({ length: size }, (_, n) => step(`s${n}`, { depends_on: n === 0 ? [] : [`s${Math.floor((n - 1) / 7)}`] }));

test("links tell data from order, and join a branch to its decision point once", () => {
  const steps = [
    step("choose", { branches: ["api", "scrape"] }),
    step("call", { branch: "api" }),
    step("parse", { branch: "api", depends_on: ["call"] }),
    step("fetch", { branch: "scrape" }),
    step("save", { depends_on: ["parse"], args: { rows: [{ $from: ["parse", "fetch"] }] } }),
  ];
  expect(linksOf(steps, false).map(({ from, kind, to }) => `${from} ${kind} ${to}`)).toEqual([
    "choose branch call",
    "call order parse",
    "choose branch fetch",
    "parse data save",
    "fetch data save",
  ]);
});

test("the nearest steps come from both sides", () => {
  const links = linksOf(
    [..."abcde"].map((id) => step(id)),
    true,
  );
  expect(nearest("c", links, 3)).toEqual(new Set("bcd"));
});

test.each([20, 2500])("each of %i steps has its own place, below what it waits for", (size) => {
  const steps = tree(size);
  const links = linksOf(steps, false);
  const { positions } = layOut(
    steps.map(({ id }) => id),
    links,
    "down",
  );
  expect(new Set([...positions.values()].map(({ x, y }) => `${x},${y}`)).size).toBe(size);
  for (const { from, to } of links) expect(positions.get(to)!.y).toBeGreaterThan(positions.get(from)!.y + NODE.height);
});

test.each([0, 200])("odd names and a cycle are still placed, among %i other steps", (others) => {
  const steps = [
    step("__proto__", { depends_on: ["constructor"] }),
    step("constructor", { depends_on: ["__proto__"] }),
    ...tree(others),
  ];
  const { positions } = layOut(
    steps.map(({ id }) => id),
    linksOf(steps, false),
    "down",
  );
  expect([...positions.values()].filter(({ x, y }) => Number.isFinite(x + y))).toHaveLength(others + 2);
});
