import fc from "fast-check";
import { expect, test } from "vitest";
import { parseJson } from "../json";
import { evaluate, syntaxProblem } from "./condition";
import { matchesName } from "./scope";

test.each([
  ["amount > 500", '{"amount": 500.01}', true],
  ["amount > 500", '{"amount": 500}', false],
  ["price * quantity > 500", '{"price": 19.5, "quantity": 30}', true],
  ["account == 3544790567247868102", '{"account": 3544790567247868102}', true],
  ["account == 3544790567247868102", '{"account": 3544790567247868103}', false],
  ["amount > 500", '{"amount": 123456789012345678901234567890}', true],
  ["has(args.force) && force", "{}", false],
  ["args['dry-run'] == false", '{"dry-run": false}', true],
  ["to.exists(each, !each.lowerAscii().endsWith('@example.com'))", '{"to": ["A@EXAMPLE.COM", "b@example.org"]}', true],
  ["command.matches('^(a+)+$')", `{"command": "${"a".repeat(5000)}!"}`, false],
  ["amount == 600 && amount in [5, 'all', 600] && !(amount in [])", '{"amount": 600}', true],
  ["note != null && cc != 'x' && !(cc in ['x'])", '{"note": "n", "cc": null}', true],
  ["to == ['a'] && payee == {'id': 1} && type(to) == list && 'id' in payee", '{"to": ["a"], "payee": {"id": 1}}', true],
  ["type == 'wire'", '{"type": "card"}', false],
  ["'-rf' in args.args", '{"args": ["-rf"]}', true],
  ["args.__proto__ == 1", '{"__proto__": 1}', true],
])("%s", (condition, args, holds) => {
  expect(evaluate(condition, parseJson(args))).toEqual({ holds });
});

test("no argument can pose as a part of another", () => {
  const args = { payee: { country: "XX" }, "payee.country": "DE", amount: 900, "args.amount": 1, args: { amount: 1 } };
  expect(evaluate("payee.country != 'DE' && args.amount > 500", args)).toEqual({ holds: true });
});

test.each([
  ["amount > 500", {}],
  ["amount > 500", { amount: "900" }],
  ["amount > 500", { amount: null }],
  ["amount == 600", { amount: "600" }],
  ["account in [7, 8]", { account: "7" }],
  ["args['dry-run'] == false", { "dry-run": "false" }],
  ["env != 'prod'", { env: ["prod"] }],
  ["type == 'wire'", {}],
  ["amount", { amount: 1 }],
  ["toString == 1", {}],
  ["shout(amount)", { amount: 1 }],
])("%s cannot be evaluated on %j", (condition, args) => {
  expect(evaluate(condition, args)).toEqual({ problem: expect.stringMatching(/\w/) });
});

test("a text that is no expression is told apart, with where it goes wrong", () => {
  expect(syntaxProblem("amount > 500")).toBeNull();
  expect(syntaxProblem("amount >")).toMatch(/1:\d+/);
  expect(syntaxProblem("amount = 5")).not.toBeNull();
});

test("a pattern of names agrees with the regular expression that it stands for", () => {
  const text = (unit: string[]) => fc.string({ unit: fc.constantFrom(...unit), maxLength: 6 });
  const property = fc.property(text(["a", ".", "*"]), text(["a", "b", "."]), (pattern, name) => {
    const slow = new RegExp(`^${pattern.replaceAll(".", "\\.").replaceAll("*", ".*")}$`);
    expect(matchesName(pattern, name)).toBe(slow.test(name));
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
