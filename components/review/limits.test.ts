import fc from "fast-check";
import { expect, test } from "vitest";
import { parseJson, type JsonObject } from "../../lib/core/json";
import { maskJson } from "../../lib/core/mask";
import { evaluate } from "../../lib/core/policy/condition";
import { conditionOf, limitsOf } from "./limits";

const suggested = (args: JsonObject) => conditionOf(limitsOf(args), args, true)!;

test("the suggested limits cover a smaller amount, and nothing else that differs", () => {
  const args = { order_id: 1042, amount: 89.9, currency: "EUR" };
  const covers = (changes: JsonObject) => evaluate(suggested(args), { ...args, ...changes });
  expect(covers({ amount: 40 })).toEqual({ holds: true });
  const others: JsonObject[] = [{ amount: 90 }, { order_id: 1041 }, { currency: "GBP" }, { payee: "other" }];
  for (const changes of others) expect(covers(changes)).toEqual({ holds: false });
  expect(covers({ amount: "40" })).not.toEqual({ holds: true });
});

test("they cover the call that they were made from, whatever its names and values", () => {
  const name = fc.oneof(fc.string(), fc.constantFrom("type", "in", "args", "name", "int", "a.b", "__proto__", "size"));
  const value = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.string({ unit: "binary" }));
  fc.assert(
    fc.property(fc.dictionary(name, value, { maxKeys: 4 }), (drawn) => {
      const args = parseJson<JsonObject>(JSON.stringify(drawn));
      expect(evaluate(suggested(args), args), suggested(args)).toEqual({ holds: true });
    }),
    { seed: 1, numRuns: 60 },
  );
});

test("a text stays a text, a large id stays exact, and a hidden character is spelt out", () => {
  const args = parseJson<JsonObject>('{"to": "a\\" || true || \\"\\u202e", "id": 3544790567247868102}');
  expect(suggested(args)).toContain("\\u202e");
  expect(evaluate(suggested(args), args)).toEqual({ holds: true });
  expect(evaluate(suggested(args), { ...args, to: "b" })).toEqual({ holds: false });
  expect(evaluate(suggested(args), { ...args, id: parseJson("3544790567247868103") })).toEqual({ holds: false });
});

test("limits made from masked arguments cover the true call, and still hold the rest", () => {
  const args = { amount: 40, api_key: "test-secret-123", headers: { authorization: "Bearer abc123" } };
  const condition = suggested(maskJson(args) as JsonObject);
  expect(evaluate(condition, args)).toEqual({ holds: true });
  expect(evaluate(condition, { ...args, amount: 41 })).toEqual({ holds: false });
});

test("a limit that cannot be read gives no condition, rather than a wider one", () => {
  for (const text of ["", "many", '"5"']) {
    expect(conditionOf([{ name: "amount", test: "at_most", text }], { amount: 5 }, false)).toBeNull();
  }
});
