import { expect, test } from "vitest";
import { targetsIn } from "./pasted-ids";

const KEY = "0123456789abcdef0123";
const addresses = (text: string) => targetsIn(text).map(({ href }) => href);

test("each kind of id leads to its page, also from within a line of a log", () => {
  expect(addresses(`{"run":"run_${KEY}","escalation":"esc_${KEY}_7"} pat_${KEY}_9.`)).toEqual([
    `/runs/run_${KEY}`,
    `/?escalation=esc_${KEY}_7`,
    `/patches/pat_${KEY}_9`,
  ]);
  expect(addresses(`att_${KEY}_3`)).toEqual([`/runs/run_${KEY}`]);
  expect(addresses("0123456789abcdef")).toEqual(["/?incident=0123456789abcdef"]);
});

test("a tool's name is no id", () => {
  expect(addresses("run_query")).toEqual([]);
});
