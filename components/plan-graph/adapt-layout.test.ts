import fc from "fast-check";
import { expect, test } from "vitest";
import { adaptLayout } from "./adapt-layout";
import { layOut, NODE } from "./layout";

const linked = (text: string) => text.split(" ").map(([from, to]) => ({ from: from!, to: to! }));
const idsOf = (text: string) => [...new Set(text.replaceAll(" ", ""))];

test.each([
  ["at the end", "ab ac bd dn", ""],
  ["at the start", "na ab ac bd", ""],
  ["beside others", "ab ac bd an", ""],
  ["on a link", "an nb ac bd", "bd"],
])("a step added %s moves only what must follow it", (_, after, moved) => {
  const before = layOut(idsOf("ab ac bd"), linked("ab ac bd"), "down");
  const { positions } = adaptLayout(before, idsOf(after), linked(after), "down");
  expect([..."abcd"].filter((id) => positions.get(id) !== before.positions.get(id)).join("")).toBe(moved);
});

test.each(["down", "right"] as const)("going %s, steps never overlap and links never run backwards", (direction) => {
  const pairs = fc.array(fc.tuple(fc.nat(13), fc.nat(13)), { minLength: 4, maxLength: 16 });
  const linksOf = (all: [number, number][]) =>
    all.filter(([a, b]) => a !== b).map(([a, b]) => ({ from: `s${Math.min(a, b)}`, to: `s${Math.max(a, b)}` }));
  const ends = (links) => [...new Set<string>(links.flatMap(({ from, to }) => [from, to]))];
  const [along, depth] = direction === "down" ? (["y", NODE.height] as const) : (["x", NODE.width] as const);
  const property = fc.property(pairs, pairs, (first, more) => {
    const [before, after] = [linksOf(first), linksOf([...first.slice(1), ...more.slice(0, 4)])];
    const { positions } = adaptLayout(layOut(ends(before), before, direction), ends(after), after, direction);
    for (const { from, to } of after)
      expect(positions.get(to)![along]).toBeGreaterThan(positions.get(from)![along] + depth);
    const places = [...positions.values()];
    const near = (a, b) => a !== b && Math.abs(a.x - b.x) < NODE.width && Math.abs(a.y - b.y) < NODE.height;
    expect(places.filter((a) => places.some((b) => near(a, b)))).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});
