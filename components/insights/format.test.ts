import { expect, test } from "vitest";
import { percent, span } from "./format";

test("a share is never rounded to none or to all", () => {
  expect([0, 1, 500, 999, 1000].map((part) => percent(part, 1000))).toEqual(["0%", "<1%", "50%", ">99%", "100%"]);
});

test("a time has two units where one would mislead", () => {
  expect([1500, 60_000, 119_600, 7_140_000, 86_400_000, 200_000_000].map(span)).toEqual([
    "1.5 s",
    "1 min",
    "2 min",
    "1 h 59 min",
    "24 h",
    "2 days 7 h",
  ]);
});
