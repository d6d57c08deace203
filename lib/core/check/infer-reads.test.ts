import { expect, it } from "vitest";
import { parseJson, type Json } from "../json";
import { inferReads } from "./infer-reads";

function reads(...calls: [args: Json, output: Json | undefined][]) {
  return inferReads(calls.map(([args, output], index) => ({ id: `c${index}`, args, output })));
}

it.each<[Json, Json]>([
  [{ order: { id: "W-5512" } }, { order_id: "W-5512" }],
  ["Saved to /srv/out/report.csv.", { command: "wc -l /srv/out/report.csv" }],
  [JSON.stringify({ text: "Links:\nhttps://a.example/post" }), { url: "https://a.example/post" }],
  [{ total: 1023.16 }, { note: "Refund 1023.16 today" }],
  [parseJson('{"id": 3544790567247868102}'), { id: "3544790567247868102" }],
  ['{"title": "The fall of Rome"}', { title: "The fall of Rome" }],
  [{ reservations: ["KQZTRW"] }, { reservation_id: "KQZTRW" }],
  [{ order_id: 1042 }, { order_id: 1042 }],
])("links the output %j to the arguments that use it", (output, args) => {
  expect(reads([{}, output], [args, null])).toEqual([[], ["c0"]]);
});

it.each<Json>(["pending", "SELECT", 3, 2031, 5000, true, "2031-03-04", "10:30"])("does not link by %j", (value) => {
  expect(reads([{}, { value }], [{ value }, null])).toEqual([[], []]);
});

it("does not credit a call with a value that it, or an earlier call, was given", () => {
  const user = { user: "ann_4410" };
  expect(reads([user, user], [{}, user], [user, undefined])).toEqual([[], [], []]);
});

it("credits the call that first returned a value, and never a later one", () => {
  const id = { id: "inv_20931" };
  expect(reads([{}, id], [id, id], [id, null])).toEqual([[], ["c0"], ["c0"]]);
});

it("links a chain of 20,000 calls", () => {
  const calls = Array.from({ length: 20_000 }, (_, n) => ({ id: `c${n}`, args: `key_${n}`, output: `key_${n + 1}` }));
  expect(inferReads(calls)).toEqual(calls.map((_, n) => (n === 0 ? [] : [`c${n - 1}`])));
});
