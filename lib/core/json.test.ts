import fc from "fast-check";
import { expect, test } from "vitest";
import { atPointer, nestsDeeperThan, parseJson, sameJson, stringifyJson } from "./json";
import { clip } from "./text";

test.each([
  "12345678901234567890",
  "-9007199254740993",
  "0.1234567890123456789012345",
  "1e400",
  '[1.5e-400,{"a":-1234567.8E+400}]',
  '"a\\u0000b"',
  '"\\ud83d"',
  '{"__proto__":{"a":1}}',
  '{"__proto__":{"a":3544790567247868102}}',
  '{"isLosslessNumber":true,"value":"x","id":3544790567247868102}',
  '{"toJSON":1,"constructor":[]}',
])("%s comes back as it went in", (text) => {
  expect(stringifyJson(parseJson(text))).toBe(text);
});

test("the exact parser agrees with the native one wherever nothing is rounded", () => {
  const property = fc.property(fc.json(), (text) => {
    const forced = parseJson<unknown[]>(`[${text},12345678901234567890]`)[0];
    expect(JSON.parse(stringifyJson(forced))).toEqual(JSON.parse(JSON.stringify(JSON.parse(text))));
  });
  fc.assert(property, { seed: 1 });
});

test("values are the same whatever their key order, and differ in the last of twenty digits", () => {
  expect(sameJson({ a: 1, b: [{ c: 2, d: 3 }] }, { b: [{ d: 3, c: 2 }], a: 1 })).toBe(true);
  expect(sameJson(parseJson("3544790567247868102"), parseJson("3544790567247868103"))).toBe(false);
});

test("a pointer finds only what the value itself holds", () => {
  const value = { "a/b": [{ "": 1 }], list: [0] };
  expect(atPointer(value, "/a~1b/0/")).toBe(1);
  for (const pointer of ["/constructor", "/list/length", "/list/00", "/list/0/x"]) {
    expect(atPointer(value, pointer)).toBeUndefined();
  }
});

test("nesting is counted in levels", () => {
  expect([2, 3].map((levels) => nestsDeeperThan({ a: [{}] }, levels))).toEqual([true, false]);
});

test("a preview never splits a surrogate pair", () => {
  expect([3, 4, 5].map((length) => clip("a😀😀", length))).toEqual(["a…", "a😀…", "a😀😀"]);
});

test.each(['"a\\\\"', '"a\\""', '"\\\\\\""', '"12345678901234567890"'])(
  "a big integer after %s stays exact",
  (before) => {
    const text = `[${before},12345678901234567890,"z"]`;
    expect(stringifyJson(parseJson(text))).toBe(text);
  },
);
