import { expect, test } from "vitest";
import { refusalOf, TestRun } from "../../../test/support/run-kit";
import { repeatPatch } from "./repeat-patch";

const runWith = (id, args, more = {}) =>
  new TestRun({
    steps: [
      { id: "order", tool: "look" },
      { id, tool: "save", args, depends_on: ["order"] },
      { id: "email", tool: "save", args: { about: { $from: id, path: "/id" } } },
    ],
    ...more,
  });

/** The other run's steps, once the operations for the step `first` have been repeated for its step `second`. */
function repeated(operations, theirs, ours, more = {}) {
  const patch = runWith("first", theirs).propose(operations);
  const other = runWith("second", ours, more);
  const pattern = { operations: patch.patch_operations, diff: patch.assessment!.diff, stepId: "first" };
  other.approve(other.propose(repeatPatch(pattern, other.run, ["second"])));
  return (id) => other.step(id).definition;
}

const modify = (fields) => [
  {
    operation: "MODIFY",
    target_step_id: "first",
    new_step_definition: { tool: "save", depends_on: ["order"], ...fields },
  },
];
const insert = (args) => [
  { operation: "INSERT", new_step_definition: { id: "unlock", tool: "upsert", args } },
  { operation: "REORDER", target_step_id: "first", new_step_definition: { depends_on: ["order", "unlock"] } },
];

test("only what the patch changed is carried over", () => {
  const step = repeated(
    modify({ tool: "upsert", max_attempts: 5, args: { id: 1, to: { region: "eu", name: "A" } } }),
    { id: 1, fast: true, to: { region: "us", name: "A" } },
    { id: 2, fast: true, to: { region: "us", name: "B" }, extra: null },
  );
  expect(step("second")).toEqual({
    id: "second",
    tool: "upsert",
    max_attempts: 5,
    depends_on: ["order"],
    args: { id: 2, to: { region: "eu", name: "B" }, extra: null },
  });
});

test("an argument that was renamed or moved keeps this run's value, and one that was set does not", () => {
  const step = repeated(
    modify({ args: { payee: { order_id: 1042 }, quantity: 40, amount: 40 } }),
    { order: 1042, quantity: 40, amount: 100 },
    { order: 77, quantity: 3, amount: 250 },
  );
  expect(step("second").args).toEqual({ payee: { order_id: 77 }, quantity: 3, amount: 40 });
});

test("an inserted step takes this run's ids, and the troubled step waits for it", () => {
  const step = repeated(insert({ order: 1042, force: true }), { order: 1042, gift: true }, { order: 77, gift: false });
  expect([step("unlock").args, step("second").depends_on]).toEqual([{ order: 77, force: true }, ["order", "unlock"]]);
});

test("references to the troubled step follow it", () => {
  const new_step_definition = { tool: "save", args: { about: { $from: "first", path: "/number" } } };
  const step = repeated([{ operation: "MODIFY", target_step_id: "email", new_step_definition }], {}, {});
  expect(step("email").args).toEqual({ about: { $from: "second", path: "/number" } });
});

test.each([
  ["a value under another name", insert({ id: 1042 }), {}],
  ["a value inside a text", insert({ subject: "About order 1042" }), {}],
  ["a value inside a changed text", modify({ args: { order: 1042, url: "/v2/orders/1042" } }), {}],
  ["another goal", [{ operation: "SET_GOAL", goal: "Only tell them" }], { goal: "Something else" }],
])("it does not guess about %s", (_, operations, more) => {
  expect(refusalOf(() => repeated(operations, { order: 1042 }, { order: 77 }, more)).code).toBe("patch_does_not_fit");
});
