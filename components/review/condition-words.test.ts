import { expect, test } from "vitest";
import { conditionInWords } from "./condition-words";
import { conditionOf, limitsOf } from "./limits";

test("the form's limits read as words, whatever their text holds", () => {
  const args = { amount: 89.9, memo: 'a" && b == "c' };
  expect(conditionInWords(conditionOf(limitsOf(args), args, true)!)).toBe(
    String.raw`amount is at most 89.9; memo is "a\" && b == \"c"; there is no argument but amount, memo`,
  );
});

test.for(["", "amount < 5", "amount <= 5 || true", "amount <= 5 && ", "amount <= 5 + 900", "true || amount <= 5"])(
  "%j is not put into words, which could leave a part of it out",
  (condition) => expect(conditionInWords(condition)).toBeNull(),
);
