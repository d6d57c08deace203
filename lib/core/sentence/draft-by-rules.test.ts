import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { from, instruct, respond, stuckRefund } from "../../../test/support/language-kit";
import { TestRun } from "../../../test/support/run-kit";
import { stringifyJson } from "../json";
import { assessPatch } from "../patch/assess";
import { draftPatchByRules } from ".";

/** The draft after a sentence, and after each answer or refinement that follows it. */
function say(said: string | string[], test = stuckRefund(), more = {}): any {
  const [sentence, ...answers] = [said].flat();
  let patch = instruct(test, sentence!, more);
  for (const answer of answers) patch = respond(test, draftPatchByRules(test.run, patch), answer);
  return draftPatchByRules(test.run, patch);
}
const gist = ({ operations, question }) =>
  question ??
  operations
    .map((made) =>
      `${made.operation}${made.rollback ? "!" : ""} ${made.target_step_id ?? made.new_step_definition?.id ?? ""}`.trim(),
    )
    .join(", ");
const stepOf = (draft, index = 0) => draft.operations?.[index].new_step_definition ?? draft;
const forked = () =>
  new TestRun({
    steps: [
      { id: "how", branches: ["api", "scrape"] },
      { id: "fetch", tool: "look", branch: "api" },
      { id: "crawl", tool: "look", branch: "scrape" },
    ],
  });

describe("commands", () => {
  it.each([
    ...[
      "skip the email",
      "Drop email.",
      "PLEASE REMOVE THE EMAIL STEP!",
      "reject 'email', thanks",
      '"skip the email."',
      "delete send_email",
    ].map((said) => [said, "DELETE email"]),
    ["could you skip “Tell the customer”?", "DELETE email"],
    ["skip enter it in the books", "DELETE record"],
    ["skip the books and the email", "DELETE record, DELETE email"],
    ["skip this and everything after it", "DELETE refund, DELETE record, DELETE email"],
    ...["retry", "try again", "Retry it.", "retry the failed step", "retry card_refund", "redo this"].map((said) => [
      said,
      "RETRY refund",
    ]),
    ["redo the order", "RETRY! order"],
    ["run restock again", "RETRY! restock"],
    ["require approval", "MODIFY refund"],
    ["remove the approval from email", "MODIFY email"],
    ["redo order; set id to 7 in order", "RETRY! order, MODIFY order"],
    ["use wire_transfer instead, then set amount to 40 and skip the email", "MODIFY refund, DELETE email"],
    ["Retry. Skip the email.", "RETRY refund, DELETE email"],
    ["retry\nskip email;", "RETRY refund, DELETE email"],
    ["set address to x in email then drop it", "DELETE email"],
    ["change the goal to Pay by wire then skip the email", "SET_GOAL, DELETE email"],
  ])("%j gives %s", (said, expected) => expect(gist(say(said))).toBe(expected));

  it.each([
    "use wire_transfer instead",
    "Use the wire transfer instead.",
    "use `wire_transfer` for the refund instead",
    "use wire_transfer instead of card_refund",
    "use wire_transfer instead of card_refund in refund",
    "use wire instead for this step",
    "replace card_refund with wire_transfer",
    "switch to wire_transfer",
  ])("%j keeps the arguments that the new tool takes, and says which it loses", (said) => {
    const test = stuckRefund();
    const draft = say(said, test);
    expect(stepOf(draft)).toEqual({
      ...test.step("refund").definition,
      tool: "wire_transfer",
      args: { order_id: 1042, amount: from("order", "/total") },
    });
    expect(draft.summary).toBe("Use wire_transfer instead of card_refund in “refund”, which loses card.");
  });

  it("takes the selected step before the one in trouble", () => {
    expect(gist(say("skip it", stuckRefund(), { step_id: "email" }))).toBe("DELETE email");
  });

  it("keeps a reason", () => {
    expect(say("skip the email because it is not wanted").operations[0].reason).toBe("it is not wanted");
  });

  it("lets two steps change places", () => {
    for (const said of ["run email before record", "move the books after the email"]) {
      const test = stuckRefund();
      const verdict: any = assessPatch(test.run, say(said, test).operations);
      expect(verdict.assessment.revised_plan).toEqual(["order", "restock", "refund", "email", "record"]);
    }
  });

  it("adds a step before or after another", () => {
    expect(say("add a step calling get_order before email with id = 7 and full = true").operations).toMatchObject([
      { new_step_definition: { id: "get_order", args: { id: 7, full: true }, depends_on: ["record"] } },
      { operation: "REORDER", new_step_definition: { depends_on: ["record", "get_order"] } },
    ]);
    expect(stepOf(say("add voucher after refund with the same arguments and code = X1"))).toEqual({
      id: "voucher",
      tool: "voucher",
      args: { order_id: 1042, amount: from("order", "/total"), code: "X1" },
      depends_on: ["refund"],
    });
  });

  it("undoes a finished step with the values that it ran with", () => {
    const test = stuckRefund();
    const draft = say("add unstock_item before restock with the same arguments; redo restock", test);
    expect(stepOf(draft).args).toEqual({ item: "LAMP" });
    expect((assessPatch(test.run, draft.operations) as any).assessment.diff.side_effects).toMatchObject([
      { undone_by: "unstock_item" },
    ]);
  });

  it.each(["take the scrape branch", "take branch scrape", "use the scrape branch instead", "take the other branch"])(
    "%j switches",
    (said) => {
      expect(say(said, forked()).operations).toEqual([
        { operation: "SWITCH_BRANCH", target_step_id: "how", branch: "scrape" },
      ]);
    },
  );

  it.each([
    ["Change the goal to Refund half, if it is not used.", { goal: "Refund half, if it is not used" }],
    ["tell the agent to wait and retry, then rest", { text: "wait and retry, then rest" }],
    ['tell the agent: "wait; then retry"', { text: "wait; then retry" }],
    [
      "add constraint: Don't call",
      { constraints: ["Never refund more than was paid", "Write to customers in English", "Don't call"] },
    ],
    ["drop the constraint about English", { constraints: ["Never refund more than was paid"] }],
    ["drop constraint 1", { constraints: ["Write to customers in English"] }],
    ['set the output of refund to {"reference": "by hand; ok"}', { output: { reference: "by hand; ok" } }],
  ])("%j keeps its text", (said, fields) => expect(say(said).operations).toMatchObject([fields]));

  it("edits and rejects the waiting call of an open run, among finished calls of that tool", () => {
    const openRun = () => {
      const test = new TestRun({ open: true });
      test.succeed(test.call("c1", "pay", { amount: 1 }).task);
      test.call("c2", "pay", { amount: 100 }, { requires_approval: true });
      return test;
    };
    expect(stepOf(say("set amount to 40", openRun()))).toMatchObject({
      id: "c2",
      args: { amount: 40 },
      requires_approval: true,
    });
    expect(gist(say("reject pay", openRun()))).toBe("DELETE c2");
  });
});

describe("values", () => {
  const properties = {
    zip: { type: "string" },
    count: { anyOf: [{ type: "integer" }, { type: "null" }] },
    rush: { type: "boolean" },
    why: { enum: ["No longer needed", "Ordered by mistake"] },
    items: { type: "array", items: { $ref: "#/$defs/item" } },
    ship_to: { type: "object", properties: { city: { type: "string" } } },
  };
  const input_schema = { type: "object", properties, $defs: { item: { properties: { sku: { type: "string" } } } } };
  const typed = () =>
    new TestRun({
      tools: [{ name: "buy", input_schema }],
      steps: [{ id: "cart", tool: "buy", args: { items: [{}] } }],
    });

  it.each([
    ["set zip to 12345 in cart", '"zip":"12345"'],
    ['set count to "3" in cart', '"count":3'],
    ["set count to null in cart", '"count":null'],
    ["Set COUNT in cart to 3544790567247868102.", '"count":3544790567247868102'],
    ["set rush to Yes in cart", '"rush":true'],
    ["set why to no longer needed in cart", '"why":"No longer needed"'],
    ["set items[0].sku to 7 in cart", '"items":[{"sku":"7"}]'],
    ["set /items/0/sku to A-1 in cart", '"items":[{"sku":"A-1"}]'],
    ["set ship_to.city to New York in cart", '"ship_to":{"city":"New York"}'],
    ["set zip = 1, count = 2 and rush to off in cart", '"zip":"1","count":2,"rush":false'],
    ['set zip to "not  in; then skip \\"it\\"" in cart', '"zip":"not  in; then skip \\"it\\""'],
    ["set zip to 'O'Brien \u0000\ud83d' in cart", '"zip":"O\'Brien \\u0000\\ud83d"'],
  ])("%j gives %s", (said, json) => expect(stringifyJson(stepOf(say(said!, typed())))).toContain(json));

  it("follow the old value where there is no schema, and change nothing else", () => {
    const test = stuckRefund();
    const { args } = test.step("email").definition;
    expect(stepOf(say("set options.urgent to yes and address to 5 in the email", test))).toEqual({
      ...test.step("email").definition,
      args: { ...args, address: "5", options: { urgent: true, copies: ["a", "b"] } },
    });
  });

  it("can be given to a key named __proto__", () => {
    expect(stringifyJson(stepOf(say("set __proto__.x to 1 in record")).args)).toContain('"__proto__":{"x":1}');
  });

  it("stay out of the summary when they are secret", () => {
    const draft = say("set api_key to fresh-secret in email");
    expect(stepOf(draft).args.api_key).toBe("fresh-secret");
    expect(draft.summary).not.toContain("fresh-secret");
  });
});

describe("what cannot be known is asked", () => {
  it.each([
    ["make it better", /is not one of them\. These would work: “retry refund”/],
    ["skip the email; make it better", /“make it better” is not one/],
    ["don't skip the email", /what not to do/],
    ["Do not retry", /what not to do/],
    ["skip everything except the email", /what not to do/],
    ["retry and don’t skip the email", /what not to do/],
    ["skip the email if the refund fails", /leaves something open/],
    ["if it fails then skip the email", /leaves something open/],
    ["retry or skip", /leaves something open/],
    ["skip the email?", /leaves something open/],
    ["skip the email tomorrow", /No step is called/],
    ["skip the emial", /No step is called “the emial”.*\(1\) “email”/],
    ["skip customer", /fits several steps.*“refund”.*“email”/],
    ["skip the refund", /record.* say “skip refund and everything after it”/],
    ["skip restock", /already completed.*not undone/],
    ["use paypal instead", /no tool “paypal”/],
    ["use voucher instead", /code.*set ARGUMENT to VALUE in refund/],
    ["use card_refund instead", /already calls/],
    ["use wire_transfer instead of voucher in refund", /calls card_refund, and not/],
    ["set amount to forty", /takes a number/],
    ["set amount to 1,000", /takes a number/],
    ["set amount to 40 in refnd", /No step is called “refnd”/],
    ["set amount to -5", /cannot be done.*must be > 0/],
    ["set adress to x in email", /no argument “adress”.*\(1\) “address”/],
    ["set urgent to true in email", /no argument “urgent”/],
    ["change the plan to something in email", /no argument “plan”/],
    ["set address to the one on file in email", /put it in quotes/],
    ["set address to in email", /“address to” sets nothing/],
    ["set amount.value to 4", /read from another step/],
    ["set options.copies.2 to c in email", /list of 2/],
    ['set address to "x in email', /never closed/],
    ["run record before refund", /reads the output of “refund”/],
    ["run email before refund", /waits for itself/],
    ["require approval for email", /change nothing/],
    ["drop the constraint", /more than one constraint/],
    ["take the scrape branch", /no branch/],
    ["tell the agent", /text is missing/],
    ["set the goal back", /which argument and which value/],
    ["skip email; retry email", /already drops/],
    [";", /no command/],
  ])("%j", (said, question) =>
    expect(say(said)).toEqual({ kind: "question", question: expect.stringMatching(question) }),
  );

  it("which step, when none is selected and several are in trouble", () => {
    const test = new TestRun({ steps: ["a", "b", "c"].map((id) => ({ id, tool: "look" })) });
    for (const task of test.next().slice(1)) test.fail(task, { kind: "invalid" });
    expect(say("retry", test).question).toMatch(/several are in trouble.*\(1\) “b” \(look\), \(2\) “c” \(look\)\?/);
  });

  it("whether plain words are the new constraint", () => {
    const { question } = say("Never pay twice", stuckRefund(), { type: "CONSTRAINT_CHANGE" });
    expect(question).toContain('“add the constraint "Never pay twice"”');
  });
});

describe("answers and refinements", () => {
  it.each([
    [["skip customer", "the email"], "DELETE email"],
    [["skip customer", "2"], "DELETE email"],
    [["skip customer", "not the email", "Tell the customer"], "DELETE email"],
    [["skip customer", "retry"], "RETRY refund"],
    [["make it better", "skip the email"], "DELETE email"],
    [["use paypal instead; skip the emial", "wire_transfer", "email"], "MODIFY refund, DELETE email"],
    [["set adress to x in email", "address"], "MODIFY email"],
    [["set id to 7 in order", "Yes."], "MODIFY! order"],
    [["set id to 7 in order", "no"], expect.stringContaining("already completed")],
    [["retry", "skip customer", "email"], "RETRY refund, DELETE email"],
    [["retry", "start over; skip the email"], "DELETE email"],
    [["add voucher after refund with the same arguments and code = X", "skip voucher; retry"], "RETRY refund"],
  ])("%j gives %s", (said, expected) => expect(gist(say(said))).toEqual(expected));

  it("a refinement builds on the step as the proposal left it", () => {
    const draft = say(["use wire_transfer instead", "set amount to 40"]);
    expect(draft.operations).toMatchObject([{ new_step_definition: { tool: "wire_transfer", args: { amount: 40 } } }]);
    expect(draft.summary).toMatch(/^Use wire_transfer .*; then set amount to 40 in “refund”\.$/);
  });
});

describe("any text", () => {
  const test = stuckRefund();
  const patch = instruct(test, "unused");
  const draftOf = (instruction: string) => draftPatchByRules(test.run, { ...patch, instruction });
  const word = fc.constantFrom(
    ...'skip set use add run redo retry take replace accept to in for with before after and then ; , . it the email refund order amount options.copies.0 40 wire_transfer get_order instead of = " { } [1] constraint goal __proto__ constructor'.split(
      " ",
    ),
  );
  const sentence = fc.array(word, { minLength: 1, maxLength: 9 }).map((words) => words.join(" "));

  it("gives a question or operations that the validator accepts", () => {
    let drafted = 0;
    const opening = fc.constantFrom("", "skip ", "set amount to ", "use ", "add get_order ", "run email ", "retry ");
    fc.assert(
      fc.property(opening, fc.oneof(sentence, word, fc.string({ unit: "binary" })), (start, rest) => {
        const draft = draftOf(start + rest);
        expect(draft.kind).not.toBe("failed");
        if (draft.kind === "operations" && ++drafted) expect(assessPatch(test.run, draft.operations).valid).toBe(true);
      }),
      { seed: 1, numRuns: 1000 },
    );
    expect(drafted).toBeGreaterThan(15);
  });

  it("is never carried out when it begins with a negation", () => {
    fc.assert(
      fc.property(
        fc.constantFrom("don't", "do not", "never", "please don't"),
        sentence,
        (no, rest) => draftOf(`${no} ${rest}`).kind === "question",
      ),
      { seed: 1 },
    );
  });

  // Twenty times the limit on an instruction, where a pattern that backtracks would stall the suite.
  it.each([" ", "a ", " in ", " to ", "; ", " then ", "please ", ", ", '"" ', "[", "."])(
    "gets a short answer to 200,000 characters of %j",
    (unit) => {
      for (const start of ["skip x", "set amount to x", "use x"]) {
        expect(draftOf(`${start}${unit.repeat(200_000 / unit.length)}x`)).toMatchObject({
          question: expect.stringMatching(/^.{1,1000}$/),
        });
      }
    },
  );
});

it("understands every example in docs/sentences.md", () => {
  const table = readFileSync("docs/sentences.md", "utf8").split("## Commands")[1]!.split("\n## ")[0]!;
  const examples = [...table.matchAll(/^\| `([^`]+)`/gm)].map((match) => match[1]!);
  expect(examples.length).toBeGreaterThan(15);
  const unclear = examples.filter(
    (said) => say(said, said.includes("branch") ? forked() : stuckRefund()).kind !== "operations",
  );
  expect(unclear).toEqual([]);
});
