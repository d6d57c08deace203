import fc from "fast-check";
import { expect, test } from "vitest";
import { parseJson, stringifyJson, toPointer, type Json } from "@/lib/core/json";
import { markEvidence } from "./mark-evidence";

const shown = (output: Json, ...places: [path: string, quote: string][]) =>
  markEvidence(
    output,
    places.map(([path, quote]) => ({ path, quote })),
  )
    .map(({ text, marked }) => (marked ? `«${text}»` : text))
    .join("")
    .replace(/\n */g, "");

test("marks the quotation at its path, and not the same text elsewhere", () => {
  expect(shown({ a: "failed", "b/c": [0, "it failed"] }, ["/b~1c/1", "failed"])).toBe(
    '{"a": "failed","b/c": [0,"it «failed»"]}',
  );
});

test("finds compact JSON in the indented text, past exact numbers and escapes", () => {
  const output = parseJson('{"id":12345678901234567890,"log":"said \\"no\\"","file":{"rows":0,"ok":true}}');
  expect(shown(output, ["/file", '"rows":0'], ["/log", '"no"'])).toBe(
    '{"id": 12345678901234567890,"log": "said «\\"no\\"»","file": {«"rows": 0»,"ok": true}}',
  );
});

test("shows a string as it is, and overlapping quotations once", () => {
  expect(shown("Please sign in now", ["", "sign in"], ["", "in now"])).toBe("Please «sign in»« now»");
});

test("marks an empty value whole, and nothing for evidence that is not there", () => {
  expect(shown("", ["", ""])).toBe('«""»');
  expect(shown({ body: "" }, ["/body", ""], ["/gone", ""], ["/body", "text"])).toBe('{"body": «""»}');
});

test("any member of any object is marked exactly, and no text is lost", () => {
  const objects = fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 3 }), { minKeys: 1 });
  fc.assert(
    fc.property(objects, fc.nat(), (object, pick) => {
      const keys = Object.keys(object);
      const key = keys[pick % keys.length]!;
      const stretches = markEvidence([object as Json], [{ path: toPointer([0, key]), quote: "" }]);
      expect(stretches.map(({ text }) => text).join("")).toBe(stringifyJson([object], 2));
      expect(stringifyJson(parseJson(stretches[1]!.text))).toBe(stringifyJson(object[key]));
    }),
    { seed: 1 },
  );
});
