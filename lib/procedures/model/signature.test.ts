import { expect, it } from "vitest";
import { signatureOf } from "./signature";

const object = (properties, required = []) => ({ type: "object", properties, required });

it.each([
  [
    object({ id: { type: "integer" }, note: { type: ["string", "null"] } }, ["id"]),
    "{id: integer, note?: string|null}",
  ],
  [{ type: "array", items: { enum: ["a", 1] } }, "('a'|1)[]"],
  [{ oneOf: [{ const: true }, { type: "array", items: { type: "string" } }] }, "true | string[]"],
  [
    { $ref: "#/$defs/Tree", $defs: { Tree: object({ parent: { $ref: "#/$defs/Tree" } }) } },
    "Tree; Tree = {parent?: Tree}",
  ],
  [{}, "any"],
])("writes %j as %s", (schema, signature) => expect(signatureOf(schema)).toBe(signature));

it("notes limits, and a description only if it says more than the names do", () => {
  const schema = object({
    order_id: { type: "string", description: "The id of the order to be refunded" },
    amount: { type: "number", description: "In cents", minimum: 1 },
  });
  expect(signatureOf(schema, { notesBeyond: "refunded" })).toBe(
    "{order_id?: string, amount?: number (In cents; minimum 1)}",
  );
});

it("stops at a depth, however deep the schema is", () => {
  let schema = {};
  for (let depth = 0; depth < 20_000; depth++) schema = { anyOf: [schema] };
  expect(signatureOf(schema)).toBe("any");
});

it.each([
  [{ ssn: { type: "string", default: "hunter2" } }, "{ssn?: string}"],
  [{ password: { type: "string", const: "hunter2" } }, "{password?: string}"],
  [{ auth: object({ key: { anyOf: [{ enum: ["hunter2"] }] } }) }, "{auth?: {key?: any}}"],
  [{ code: { type: "string", writeOnly: true, enum: ["hunter2"] } }, "{code?: string}"],
])("gives away no secret of %j", (properties, signature) => {
  expect(signatureOf(object(properties), { notesBeyond: "" })).toBe(signature);
});

it("gives away no value that a secret field reaches through definitions", () => {
  const ref = (name) => ({ $ref: `#/$defs/${name}` });
  const $defs = {
    Code: { type: "string", enum: ["hunter2"] },
    Pair: object({ first: ref("Code"), rest: ref("Pair") }),
    Login: object({ password: ref("Pair"), mode: ref("Mode") }),
    Mode: { enum: ["fast"] },
  };
  expect(signatureOf({ ...ref("Login"), $defs })).toBe(
    "Login; Code = string; Pair = {first?: Code, rest?: Pair}; Login = {password?: Pair, mode?: Mode}; Mode = 'fast'",
  );
});
