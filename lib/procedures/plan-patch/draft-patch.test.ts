import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { from, instruct, respond, scriptedCall, sections, stuckRefund } from "../../../test/support/language-kit";
import { TestRun } from "../../../test/support/run-kit";
import { stringifyJson } from "../../core/json";
import { draftPatchWithModel } from ".";
import { askedReplySchema } from "./asked-reply";

const modify = (target_step_id, new_step_definition, more = {}) => ({
  operation: "MODIFY",
  target_step_id,
  new_step_definition,
  ...more,
});
const replyOf = (...patch_operations) => ({ patch_operations });

async function drafted(test: TestRun, replies: object[], patch = instruct(test, "Mend it")) {
  const kit = await scriptedCall();
  kit.endpoint.reply("plan-patch", ...replies.map((json) => ({ json })));
  const draft: any = await draftPatchWithModel({ ...kit.call, run: test.run, patch });
  const shown = (name) => sections(kit.endpoint.requests[0]!.input, name)[0];
  return { ...kit, draft, shown, step: draft.operations?.[0]?.new_step_definition };
}

/** Applies operations as a person's own, in a run like the one that they were drafted for. */
function applied(test: TestRun, operations) {
  const patch = test.propose(operations);
  test.approve(patch);
  return patch.assessment!;
}

describe("a change to a step", () => {
  it("keeps every field and argument that the model left out or set to null", async () => {
    const test = stuckRefund();
    const changes = {
      args: '{"address":"ada@example.com","options":{"urgent":true}}',
      requires_approval: null,
      depends_on: null,
    };
    const { step } = await drafted(test, [replyOf(modify("email", changes))]);
    const args = {
      address: "ada@example.com",
      options: { urgent: true, copies: ["a", "b"] },
      api_key: "test-secret-123",
    };
    expect(step).toEqual({ ...test.step("email").definition, args });
  });

  it("carries over the arguments that a new tool takes", async () => {
    const { step } = await drafted(stuckRefund(), [replyOf(modify("refund", { tool: "wire_transfer" }))]);
    expect(step.args).toEqual({ order_id: 1042, amount: from("order", "/total") });
  });

  it("removes arguments by name or pointer, and takes `args` as an object", async () => {
    const changes = { args: { cc: null }, remove_args: ["address", "/options/copies/0"] };
    const { step } = await drafted(stuckRefund(), [replyOf(modify("email", changes))]);
    expect(step.args).toEqual({ options: { urgent: false, copies: ["b"] }, api_key: "test-secret-123", cc: null });
  });

  it("replaces a reference whole, and keeps a big integer exact", async () => {
    const { step } = await drafted(stuckRefund(), [
      replyOf(modify("refund", { args: '{"order_id":3544790567247868102,"amount":40}' })),
    ]);
    expect(stringifyJson(step.args)).toBe('{"order_id":3544790567247868102,"amount":40,"card":"visa"}');
  });
});

describe("one argument", () => {
  it.each([
    ["refund", "amount", "40.50", { order_id: 1042, amount: 40.5, card: "visa" }],
    ["refund", "card", 4242, { card: "4242" }],
    ["email", "options.urgent", "true", { options: { urgent: true, copies: ["a", "b"] } }],
    ["email", "address", 'say "hi", twice', { address: 'say "hi", twice' }],
    ["email", "address", "", { address: "" }],
  ])("of %s, %s, takes %j as the type that it needs", async (id, arg, value, args) => {
    expect((await drafted(stuckRefund(), [replyOf(modify(id, { arg, value }))])).step.args).toMatchObject(args);
  });

  it.each([
    ["email", "amount", 40, 'It belongs to "refund"'],
    ["email", "colour", "red", "Use `args` to add one"],
    ["email", "options.copies.0", "c", "has no argument"],
    ["refund", "amount.path", "/net", "has no argument"],
    ["refund", "amount", "plenty", "number"],
  ])("of %s, %s, is refused with %j", async (id, arg, value, message) => {
    const { tries } = await drafted(stuckRefund(), [replyOf(modify(id, { arg, value })), { question: "?" }]);
    expect(tries[0]!.errors).toMatchObject([{ code: "invalid_args", message: expect.stringContaining(message) }]);
  });
});

describe("the other operations", () => {
  it("are read by the names that are asked for", async () => {
    const { draft } = await drafted(stuckRefund(), [
      replyOf(
        { operation: "AGAIN", target_step_id: "refund" },
        { operation: "NEW_STEP", new_step_definition: { id: "check", tool: "get_order", args: "{}" } },
        { operation: "WAIT_FOR", target_step_id: "email", new_step_definition: { depends_on: ["check"] } },
      ),
    ]);
    expect(draft.operations.map(({ operation }) => operation)).toEqual(["RETRY", "INSERT", "REORDER"]);
  });

  it("add and drop constraints, and keep the others", async () => {
    const change = (drop) => replyOf({ operation: "SET_CONSTRAINTS", add: ["Write in French"], drop: [drop] });
    const { draft, codes } = await drafted(stuckRefund(), [change("English"), change("Write to customers in English")]);
    expect(codes()).toEqual(["invalid_field", ""]);
    expect(draft.operations[0].constraints).toEqual(["Never refund more than was paid", "Write in French"]);
  });

  it("change the constraints one after another", async () => {
    const change = (add, drop) => ({ operation: "SET_CONSTRAINTS", add, drop });
    const reply = replyOf(change(["A"], ["Write to customers in English"]), change(["B"], []));
    const { draft } = await drafted(stuckRefund(), [reply]);
    const { constraints } = applied(stuckRefund(), draft.operations).diff;
    expect(constraints!.after).toEqual(["Never refund more than was paid", "A", "B"]);
  });

  it("are summarised by what they do, whatever the model claims", async () => {
    const reply = { override_summary: "Pay by wire.", ...replyOf({ operation: "SKIP", target_step_id: "email" }) };
    expect((await drafted(stuckRefund(), [reply])).draft.summary).toBe('Skip "Tell the customer".');
  });

  it("are offered only where the run has a step for them", async () => {
    const offered = async (test) =>
      JSON.stringify((await drafted(test, [{ question: "?" }])).endpoint.requests[0]!.body.response_format);
    expect(await offered(stuckRefund())).toContain("AGAIN");
    expect(await offered(new TestRun({ steps: [{ id: "a", tool: "look" }] }))).not.toMatch(/AGAIN|ACCEPT|SWITCH/);
  });

  it.each([
    [{ operation: "SET_GOAL", goal: "Send a voucher" }, {}, "Change the goal."],
    [{ operation: "SET_CONSTRAINTS", constraints: [] }, {}, "Change the constraints."],
    [{ operation: "GUIDE", text: "Be brief" }, {}, "Guide the agent."],
    [{ operation: "DELETE", target_step_id: "email", reason: "Not wanted" }, {}, 'Remove "Tell the customer".'],
    [
      { operation: "REORDER", target_step_id: "email", new_step_definition: { depends_on: [] } },
      {},
      'Let "Tell the customer" run without waiting for "Enter it in the books".',
    ],
    [
      { operation: "SET_OUTPUT", target_step_id: "refund", output: '{"reference":"R1"}' },
      { output: { reference: "R1" } },
      'Supply the output of "Pay the customer back".',
    ],
    [
      { operation: "SET_OUTPUT", target_step_id: "refund", output: "null" },
      { output: null },
      'Supply the output of "Pay the customer back".',
    ],
  ])("pass through: %j", async (written, read, summary) => {
    const blanks = {
      target_step_id: null,
      new_step_definition: null,
      output: null,
      branch: null,
      reason: null,
      rollback: false,
    };
    const { draft } = await drafted(stuckRefund(), [replyOf({ ...blanks, ...written })]);
    expect(draft).toEqual({ kind: "operations", summary, operations: [{ ...written, ...read }] });
  });

  it("edit the waiting call of an open run", async () => {
    const openRun = () => {
      const test = new TestRun({ open: true });
      test.call("c1", "pay", { amount: 100, to: "ada" }, { requires_approval: true });
      return test;
    };
    const { draft, shown } = await drafted(openRun(), [replyOf(modify("c1", { args: '{"amount":40}' }))]);
    expect(shown("run").open).toBe(true);
    const test = openRun();
    applied(test, draft.operations);
    expect(test.step("c1").definition).toMatchObject({ args: { amount: 40, to: "ada" }, requires_approval: true });
  });
});

describe("tries", () => {
  it("feed the validator's faults back, and end as failed after the third", async () => {
    const replies = [
      replyOf(modify("refund", { tool: "wire_transfr" })),
      replyOf({ operation: "DELETE", target_step_id: "refund" }),
      replyOf(),
    ];
    const { draft, codes, endpoint } = await drafted(stuckRefund(), replies);
    expect(codes()).toEqual(["unknown_tool", "dangling_reference", "empty_patch"]);
    expect(sections(endpoint.requests[1]!.text, "errors")[0]).toMatchObject([
      {
        path: "/patch_operations/0/new_step_definition/tool",
        message: expect.stringContaining('Did you mean "wire_transfer"?'),
      },
    ]);
    expect(draft).toEqual({ kind: "failed", problem: expect.stringContaining("changes nothing") });
  });

  it.each([
    ["unknown_step", replyOf(modify("nowhere", { args: "{}" }))],
    ["invalid_json", replyOf(modify("refund", { args: "{amount: 40}" }))],
    ["invalid_args", replyOf(modify("refund", { args: "[40]" }))],
    ["invalid_args", replyOf(modify("refund", { remove_args: ["colour"] }))],
    ["invalid_field", replyOf(modify("refund", null))],
    ["invalid_field", replyOf({ operation: "INSERT", new_step_definition: { tool: "reverse" } })],
    ["invalid_field", replyOf({ operation: "EXPLODE" })],
    ["invalid_field", replyOf({ operation: "SET_OUTPUT", target_step_id: "refund" })],
    ["completed_step_changed", replyOf(modify("order", { args: '{"id":7}' }))],
    ["invalid_field", replyOf(modify("refund", { arg: "amount", new_value: 30 }))],
    ["empty_patch", replyOf(modify("record", { requires_approval: false, args: "{}" }))],
  ])("name %s, and a question then ends them (%#)", async (code, reply) => {
    const { draft, codes } = await drafted(stuckRefund(), [reply, { question: "Which one?" }]);
    expect(codes()).toEqual([code, ""]);
    expect(draft).toEqual({ kind: "question", question: "Which one?" });
  });
});

describe("what the model saw only in part", () => {
  it("is not sent, and stays as it was when the model repeats its mask", async () => {
    const { step, endpoint } = await drafted(stuckRefund(), [
      replyOf(modify("email", { args: '{"address":"x","api_key":"[masked]"}' })),
    ]);
    expect(endpoint.requests[0]!.text).not.toContain("test-secret-123");
    expect(step.args.api_key).toBe("test-secret-123");
  });

  it("is refused anywhere else, with its mark or without", async () => {
    const args = { text: "long ".repeat(9000), rows: Array.from({ length: 9000 }, (_, index) => index) };
    const test = new TestRun({ steps: [{ id: "a", tool: "save", args }] });
    const patch = instruct(test, "Mend it");
    const { text, rows } = (await drafted(test, [{ question: "?" }], patch)).shown("steps")[0].args;
    const written = [
      { key: "Bearer [masked]" },
      { text },
      { rows },
      { text: text.split(" [cut")[0] },
      { rows: rows.slice(0, -1) },
    ];
    for (const operation of [
      ...written.map((part) => modify("a", { args: part })),
      { operation: "SET_GOAL", goal: text },
    ]) {
      expect((await drafted(test, [replyOf(operation), { question: "?" }], patch)).codes()).toEqual([
        "hidden_value",
        "",
      ]);
    }
  });

  it("survives in a list of links or constraints that the model rewrites", async () => {
    const ids = Array.from({ length: 30 }, (_, index) => `s${index}`);
    const constraints = ["Sign in with password=hunter2", "x".repeat(999), ...ids];
    const steps = [...ids.map((id) => ({ id, tool: "look" })), { id: "join", tool: "look", depends_on: ids }];
    const test = new TestRun({ constraints, steps });
    const patch = instruct(test, "Mend it");
    const { shown } = await drafted(test, [{ question: "?" }], patch);
    const reply = replyOf(modify("join", { depends_on: shown("steps").at(-1).depends_on.slice(1) }), {
      operation: "SET_CONSTRAINTS",
      constraints: ["New", ...shown("run").constraints],
    });
    const { draft, step } = await drafted(test, [reply], patch);
    expect(step.depends_on).toEqual(ids.slice(1));
    expect(draft.operations[1].constraints).toEqual(["New", ...constraints]);
  });
});

describe("finished work that the override makes wrong", () => {
  it("runs again, after a step that undoes its effect with the old values", async () => {
    const undo = { id: "undo", tool: "unstock_item", args: { item: from("order", "/item") }, depends_on: ["restock"] };
    const again = { operation: "AGAIN", target_step_id: "order", rollback: true, reason: "Stale" };
    const { draft } = await drafted(stuckRefund(), [
      replyOf({ operation: "NEW_STEP", new_step_definition: undo }, again),
    ]);
    expect(draft.operations[1]).toEqual({
      operation: "RETRY",
      target_step_id: "order",
      rollback: true,
      reason: "Stale",
    });
    const test = stuckRefund();
    expect(applied(test, draft.operations).diff.side_effects).toMatchObject([
      { step_id: "restock", undone_by: "undo", repeats: true },
    ]);
    test.finish({ item: "DESK", total: 5 });
    expect(test.next()).toMatchObject([{ step_id: "undo", args: { item: "LAMP" } }]);
  });
});

it("shows the operator's answers and the earlier draft, and refines that draft", async () => {
  const test = stuckRefund();
  instruct(test, "Pay another way", { step_id: "refund", notes: "The customer called" });
  const patch = respond(test, { kind: "question", question: "Which way?" }, "By wire");
  const first = await drafted(
    test,
    [replyOf(modify("refund", { tool: "wire_transfer", requires_approval: true }))],
    patch,
  );
  const second = await drafted(
    test,
    [replyOf(modify("refund", { args: '{"amount":40}' }))],
    respond(test, first.draft, "Only 40"),
  );
  expect(second.shown("operator")).toEqual({
    selected_step: "refund",
    instruction: "Pay another way",
    notes: "The customer called",
    later: [{ asked: "Which way?", said: "By wire" }, { said: "Only 40" }],
  });
  expect(second.shown("draft")).toEqual(first.draft.operations);
  expect(second.step).toMatchObject({ tool: "wire_transfer", requires_approval: true, args: { amount: 40 } });
});

it("cuts 5,000 steps and 500 tools to those that the override is about", async () => {
  const tools = Array.from({ length: 500 }, (_, index) => ({
    name: `tool_${index}`,
    effect: "read",
    description: "Does work. ".repeat(50),
  }));
  const steps = Array.from({ length: 5000 }, (_, index) => ({
    id: `s${index}`,
    title: index === 3000 ? "Archive the invoices" : `Convert the file of batch ${index}`,
    tool: `tool_${index % 499}`,
    args: { path: `/data/${"deep/".repeat(100)}` },
    depends_on: index === 0 ? [] : [`s${index - 1}`],
  }));
  const test = new TestRun({ tools: [...tools, { name: "cold_storage" }], steps });
  test.finish({ rows: Array(100_000).fill("row") });
  test.fail(test.next()[0], { kind: "invalid", message: "Bad. ".repeat(100_000) });
  const patch = instruct(test, "Send the invoice archive to cold storage before this", { step_id: "s4500" });
  const { shown, endpoint } = await drafted(test, [{ question: "?" }], patch);
  expect(endpoint.requests[0]!.text.length).toBeLessThan(25_000);
  const ids = shown("steps").map((step) => step.id);
  expect(ids).toEqual(expect.arrayContaining(["s0", "s1", "s2", "s2999", "s3000", "s3001", "s4499", "s4500", "s4501"]));
  expect(shown("steps").at(-1)).toBe(`[cut: ${5001 - ids.length} more steps]`);
  expect(shown("tools").map((tool) => tool.name)).toEqual(expect.arrayContaining(["cold_storage", "tool_9", "tool_6"]));
});

it("shows less of a plan whose text takes many tokens", async () => {
  const shownLength = async (letter: string) => {
    const steps = Array.from({ length: 80 }, (_, index) => ({
      id: `s${index}`,
      tool: "look",
      title: letter.repeat(120),
    }));
    return stringifyJson((await drafted(new TestRun({ steps }), [{ question: "?" }])).shown("steps")).length;
  };
  const [prose, digits, chinese] = [await shownLength("a"), await shownLength("7"), await shownLength("单")];
  expect([prose > 11_000, digits < 7000, chinese < 4000]).toEqual([true, true, true]);
});

it.each([
  ["tell the custmoer later", {}, ["email"]],
  ["the restocking was wrong", {}, ["restock"]],
  ["tell the customer later", { step_id: "record" }, ["record"]],
  ["try something else", {}, ["refund"]],
])("points %j at the likely step", async (said, more, ids) => {
  const test = stuckRefund();
  const { shown } = await drafted(test, [{ question: "?" }], instruct(test, said, more));
  expect(shown("likely_steps").map(({ id }) => id)).toEqual(ids);
});

it("keeps a new order through a later change to the same step, and makes two changes one", async () => {
  const reorder = { operation: "REORDER", target_step_id: "email", new_step_definition: { depends_on: ["order"] } };
  const { draft } = await drafted(stuckRefund(), [
    replyOf(reorder, modify("email", { max_attempts: 5 }), modify("email", { args: '{"address":"x"}' })),
  ]);
  const test = stuckRefund();
  applied(test, draft.operations);
  expect(test.step("email").definition).toMatchObject({
    depends_on: ["order"],
    max_attempts: 5,
    args: { address: "x" },
  });
});

describe("the prompt's examples", () => {
  const prompt = readFileSync("prompts/plan-patch.md", "utf8");
  const examples = [...prompt.matchAll(/^<operator>\n(.*)\n<\/operator>\nReply: (.*)$/gm)].map(([, said, reply]) => [
    JSON.parse(said!).instruction,
    JSON.parse(reply!),
  ]);
  const [steps] = sections(prompt, "steps");

  function exampleRun() {
    const test = new TestRun({
      ...sections(prompt, "run")[0],
      tools: sections(prompt, "tools")[0],
      steps,
    });
    test.finish(steps[0].output);
    return test;
  }

  it("are all found", () => expect(examples).toHaveLength(prompt.split("\nReply:").length - 1));

  it.each(examples)("pass at the first try: %s", async (said, reply) => {
    const test = exampleRun();
    const { draft, codes, shown } = await drafted(test, [reply], instruct(test, said));
    expect(shown("steps")).toMatchObject(steps);
    expect(codes()).toEqual([""]);
    expect(JSON.stringify(askedReplySchema.parse(reply))).toBe(JSON.stringify(reply));
    if (reply.question) return;
    expect(applied(exampleRun(), draft.operations).diff.side_effects).toEqual([]);
  });
});
