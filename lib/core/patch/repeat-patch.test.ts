import { expect, test } from "vitest";
import { refusalOf, TestRun } from "../../../test/support/run-kit";
import { repeatedSentence, repeatPatch } from "./repeat-patch";

const runWith = (id, args, more = {}) =>
  new TestRun({
    steps: [
      { id: "order", tool: "look" },
      { id, tool: "save", args, depends_on: ["order"] },
      { id: "email", tool: "save", args: { about: { $from: id, path: "/id" } } },
    ],
    ...more,
  });

const troubleAt = (step_id, args) => [{ step_id, call: { tool: "save", effect: "write" as const, args, sources: [] } }];

/** The other run's steps, once the operations for the step `first` have been repeated for its step `second`. */
function repeated(operations, theirs, ours, more = {}) {
  const patch = runWith("first", theirs).propose(operations);
  const other = runWith("second", ours, more);
  const pattern = { operations: patch.patch_operations, diff: patch.assessment!.diff, stepId: "first", args: theirs };
  other.approve(other.propose(repeatPatch(pattern, other.run, troubleAt("second", ours))));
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
  ["a value that is copied to a new argument", modify({ args: { order: 1042, reference: 1042 } }), {}],
  ["a value in a title", modify({ title: "Save order 1042", args: { order: 1042 } }), {}],
  ["a value in an output", [{ operation: "SET_OUTPUT", target_step_id: "first", output: { id: 1042 } }], {}],
  ["a value in guidance", [{ operation: "GUIDE", text: "Cancel order 1042" }], {}],
  [
    "a value in another step",
    [{ operation: "MODIFY", target_step_id: "email", new_step_definition: { tool: "save", args: { about: 1042 } } }],
    {},
  ],
  ["another goal", [{ operation: "SET_GOAL", goal: "Only tell them" }], { goal: "Something else" }],
])("it does not guess about %s", (_, operations, more) => {
  expect(refusalOf(() => repeated(operations, { order: 1042 }, { order: 77 }, more)).code).toBe("patch_does_not_fit");
});

test.each([
  ["a list that gains an item", ["ann@example.com"], ["ann@example.com", "lead@example.com"], ["bob@example.com"]],
  ["a list with a changed item", [{ sku: "A", count: 1 }], [{ sku: "A", count: 2 }], [{ sku: "B", count: 1 }]],
  ["a list that is longer here", [1, 2], [1], [1, 2, 3]],
  ["an edited text", "/v1/orders/1042", "/v2/orders/1042", "/v1/orders/77"],
])("%s does not replace this run's", (_, theirs, edited, ours) => {
  const operations = modify({ args: { value: edited } });
  expect(refusalOf(() => repeated(operations, { value: theirs }, { value: ours })).code).toBe("patch_does_not_fit");
  expect(repeated(operations, { value: theirs }, { value: theirs })("second").args).toEqual({ value: edited });
});

test("a list or a text that is replaced whole is carried over", () => {
  const args = { to: ["support@example.com"], carrier: "post" };
  const theirs = { to: ["ann@example.com"], carrier: "air" };
  expect(repeated(modify({ args }), theirs, { to: [], carrier: "sea" })("second").args).toEqual(args);
});

test("an inserted step takes this run's ids where the troubled step is not in the diff", () => {
  const step = repeated(insert({ order: 1042 }).slice(0, 1), { order: 1042 }, { order: 77 });
  expect(step("unlock").args).toEqual({ order: 77 });
});

test("an open run's agent is told nothing about the first run's call", () => {
  const [first, other] = [1042, 77].map((order) => {
    const run = new TestRun({ open: true });
    run.call("c", "save", { order }, { requires_approval: true });
    return run;
  }) as [TestRun, TestRun];
  const patch = first.propose([
    insert({ order: 1042 })[0],
    { operation: "SKIP", target_step_id: "c", reason: "Order 1042 is locked" },
  ]);
  const pattern = {
    operations: patch.patch_operations,
    diff: patch.assessment!.diff,
    stepId: "c",
    args: { order: 1042 },
  };
  const troubles = other.open;
  other.approve(other.propose(repeatPatch(pattern, other.run, troubles)));
  expect(other.run.brief.guidance).toMatchObject([{ text: expect.stringContaining('upsert {"order":77}') }]);
  const told = ["Unlock 1042", "Unlock it"].map((words) => repeatedSentence(words, pattern, other.run, troubles));
  expect(told).toEqual([undefined, "Unlock it"]);
});
