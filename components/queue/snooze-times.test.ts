import { expect, test } from "vitest";
import { SNOOZE_TIMES, snoozeTimesIn } from "./snooze-times";

test.each([
  ["45m", ["45 minutes"]],
  ["1 Hour", ["1 hour"]],
  ["3 days", ["3 days"]],
  ["2", ["2 minutes", "2 hours", "2 days"]],
  ["30s", []],
  ["0m", []],
  ["soon", []],
])("%j is read as %j", (text, labels) => {
  expect(snoozeTimesIn(text).map(({ label }) => label)).toEqual(labels);
});

test("Monday morning is always ahead", () => {
  const monday = SNOOZE_TIMES.find(({ label }) => label === "Monday morning")!;
  expect(monday.until(new Date(2026, 11, 27, 23))).toEqual(new Date(2026, 11, 28, 9));
  expect(monday.until(new Date(2026, 11, 28, 10))).toEqual(new Date(2027, 0, 4, 9));
});
