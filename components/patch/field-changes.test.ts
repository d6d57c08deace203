import { expect, test } from "vitest";
import { parseJson, stringifyJson, type JsonObject } from "@/lib/core/json";
import { fieldChanges } from "./field-changes";

function changes(before: string, after: string) {
  const step = (args: string) => ({ id: "pay", depends_on: [], args: parseJson<JsonObject>(args) });
  return fieldChanges(step(before), step(after)).map(
    ({ path, ...sides }) => `${path.join(".")} ${stringifyJson(sides)}`,
  );
}

test("only the innermost fields that differ are named", () => {
  expect(changes('{"to": {"bank": "A", "iban": "1"}, "n": 1}', '{"n": 1, "to": {"iban": "2", "bank": "A"}}')).toEqual([
    'args.to.iban {"before":"1","after":"2"}',
  ]);
});

test("null is told from absent, and a string from a number", () => {
  expect(changes('{"a": null, "b": 4}', '{"b": "4"}')).toEqual([
    'args.a {"before":null}',
    'args.b {"before":4,"after":"4"}',
  ]);
});

test("integers that one double would hold both of differ", () => {
  expect(changes('{"id": 3544790567247868102}', '{"id": 3544790567247868103}')).toEqual([
    'args.id {"before":3544790567247868102,"after":3544790567247868103}',
  ]);
});

test("a key that every object inherits is a field like any other", () => {
  expect(changes("{}", '{"__proto__": 1, "constructor": 2}')).toEqual([
    'args.__proto__ {"after":1}',
    'args.constructor {"after":2}',
  ]);
});
