import { expect, test } from "vitest";
import type { JsonObject } from "../json";
import { unmask } from "./restore";
import { Secrets } from "./secrets";

const secretsOf = (input_schema: JsonObject = {}, more = {}, output_schema?: JsonObject) =>
  new Secrets({
    fields: [],
    known: [],
    tools: [{ name: "login", effect: "write", idempotent: false, input_schema, output_schema }],
    ...more,
  });

test.each<JsonObject>([
  { writeOnly: true },
  { anyOf: [{ type: "string", format: "password" }, { type: "null" }] },
  { type: "array", items: { $ref: "#/$defs/hidden" } },
])("a field with the schema %j is masked, for its own tool only", (word) => {
  const secrets = secretsOf({
    properties: { inner: { properties: { word } }, loop: { $ref: "#/properties/loop" } },
    $defs: { hidden: { writeOnly: true } },
  });
  const args = { inner: { word: "x" }, loop: "y" };
  expect(secrets.mask({ tool: "login", args }).args).toEqual({ inner: { word: "[masked]" }, loop: "y" });
  expect(secrets.mask({ tool: "other", args }).args).toEqual(args);
});

test("an output that is marked as a whole is masked as a whole", () => {
  const secrets = secretsOf({}, {}, { type: "string", writeOnly: true });
  expect(secrets.find({ output: "open sesame" }, "login")).toEqual(["open sesame"]);
});

test("policy's names match however they are spelt, in values and in text, but not Signalbox's own fields", () => {
  const secrets = secretsOf({}, { fields: ["date_of_birth", "*name"] });
  const step = { name: "a", title: "Find dateOfBirth=1815", args: { "Date-Of-Birth": 1815, surname: "L", n: 1 } };
  expect(secrets.mask(step)).toEqual({
    name: "a",
    title: "Find dateOfBirth=[masked]",
    args: { "Date-Of-Birth": "[masked]", surname: "[masked]", n: 1 },
  });
});

test("a known secret is masked where it is repeated, escaped or cut, but hides no tool, status or action", () => {
  const secrets = secretsOf({}, { known: ['open "sesame" (1)', "delete_all", "approve"] });
  const fixed = { tool: "delete_all", allowed_actions: ["approve"] };
  expect(secrets.mask({ ...fixed, text: 'open "sesame" (1), open \\"sesame\\" (1), open "ses… open "soup"' })).toEqual({
    ...fixed,
    text: '[masked], [masked], [masked]… open "soup"',
  });
});

test("a mask that is sent back finds its own item of a list, or is refused", () => {
  const old = [
    { user: "a", pin: 1 },
    { user: "b", pin: 2 },
  ];
  const shown = old.map((item) => ({ ...item, pin: "[masked]" }));
  expect(unmask([shown[1]!], old, shown, [])).toEqual([old[1]]);
  expect(unmask([shown[0]!, { user: "c", pin: "[masked]" }], old, shown, [])).toEqual([old[0], { user: "c", pin: 2 }]);
  expect(() => unmask([{ user: "c", pin: "[masked]" }], old, shown, [])).toThrow("/0/pin holds [masked]");
  expect(() => unmask("go pin=[masked]", "go pin=1 --force", "go pin=[masked] --force", [])).toThrow("write it out");
});
