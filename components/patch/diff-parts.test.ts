import { expect, test } from "vitest";
import { partsOf, type Part } from "./diff-parts";

const lines = Array.from({ length: 40 }, (_, index) => `Line ${index}`);
const side = (parts: Part[], other: Part["kind"]) =>
  parts.flatMap(({ kind, text }) => (kind === other ? [] : text)).join("\n");

test("a long text is folded away from its change, and nothing of either side is lost", () => {
  const [before, after] = [lines.join("\n"), lines.with(20, "Pay twice").join("\n")];
  const parts = partsOf(before, after);
  expect(parts.map(({ kind }) => kind)).toEqual(["folded", "same", "removed", "added", "same", "folded"]);
  expect([side(parts, "added"), side(parts, "removed")]).toEqual([`"${before}"`, `"${after}"`]);
});

test("the one word that differs in a long line is marked", () => {
  const text = (amount: number) => `${"word ".repeat(500)}pay ${amount} today`;
  const parts = partsOf(text(40), text(400));
  expect(parts.map(({ words }) => words?.filter(({ changed }) => changed).map((each) => each.text))).toEqual([
    ["40"],
    ["400"],
  ]);
  for (const part of parts) expect(part.words?.map((each) => each.text).join("")).toBe(part.text);
});

test("right-to-left text stays in one piece", () => {
  const text = (amount: number) => `${"שלום ".repeat(20)}${amount}`;
  expect(partsOf(text(40), text(400)).map(({ words }) => words)).toEqual([undefined, undefined]);
});
