import fc from "fast-check";
import { expect, it } from "vitest";
import { stringifyJson } from "../../core/json";
import { excerpt } from "./excerpt";

it("leaves a value that fits as it is", () => {
  const value = { ids: Array.from({ length: 50 }, (_, index) => index), none: null };
  expect(excerpt(value, 300)).toEqual(value);
});

it("keeps small fields whole, and marks each cut with its size", () => {
  const rows = Array.from({ length: 1000 }, (_, id) => ({ id }));
  const cut = excerpt({ page: "x".repeat(10_000), rows, total: 40 }, 300) as any;
  expect(cut.total).toBe(40);
  expect(cut.page).toMatch(new RegExp(`^x+ \\[cut: ${10_000 - cut.page.indexOf(" ")} more characters]$`));
  expect(cut.rows).toEqual([...rows.slice(0, cut.rows.length - 1), `[cut: ${1001 - cut.rows.length} more items]`]);
});

it("never shows the start of a secret or half of an emoji, wherever the cut falls", () => {
  for (let lead = 60; lead < 110; lead++) {
    expect(excerpt(`${"x".repeat(lead)} ghp_${"a".repeat(200)} ${"y".repeat(200)}`, 100)).not.toContain("ghp_a");
    expect(String(excerpt("😀".repeat(200), lead)).isWellFormed()).toBe(true);
  }
});

it("stays near its room, whatever the value's shape", () => {
  const nest = (wrap) => Array.from({ length: 99 }).reduce(wrap, "x".repeat(5000));
  const wide = (length) => Object.fromEntries(Array.from({ length }, (_, index) => [`key${index}`, "v".repeat(100)]));
  const awkward = [
    wide(5000),
    { ["k".repeat(9000)]: 1 },
    "\u0000".repeat(9000),
    nest((inner) => [inner, 1]),
    nest((inner) => ({ inner, wide: wide(100) })),
  ];
  const fits = (value) => void expect(stringifyJson(excerpt(value, 400)).length).toBeLessThan(800);
  awkward.forEach(fits);
  fc.assert(fc.property(fc.array(fc.jsonValue({ depthSize: "large" }), { size: "medium" }), fits), { seed: 1 });
});
