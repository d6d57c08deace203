import { onTestFinished } from "vitest";
import { SYSTEM } from "../../lib/core/actor";
import type { RecordedTry } from "../../lib/core/model-try";
import { connectModel } from "../../lib/procedures/model";
import { operator, TestRun } from "./run-kit";
import { startScriptedModel } from "./scripted-model";

const strict = (properties) => ({
  type: "object",
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});
const money = { order_id: { type: "integer" }, amount: { type: "number", exclusiveMinimum: 0 } };
export const from = (step, path) => ({ $from: step, path });

/** `order` and `restock` are done, `refund` has spent its retries, and `record` and `email` wait. */
export function stuckRefund(plan = {}) {
  const test = new TestRun({
    goal: "Refund order 1042",
    constraints: ["Never refund more than was paid", "Write to customers in English"],
    tools: [
      { name: "get_order", effect: "read" },
      { name: "restock_item", compensate_with: "unstock_item" },
      { name: "unstock_item" },
      {
        name: "card_refund",
        effect: "financial",
        input_schema: strict({ ...money, card: { type: "string" } }),
        compensate_with: "reverse",
      },
      { name: "wire_transfer", effect: "financial", input_schema: strict(money) },
      { name: "voucher", effect: "financial", input_schema: strict({ ...money, code: { type: "string" } }) },
      { name: "reverse", effect: "financial" },
      { name: "record_refund" },
      { name: "send_email" },
    ],
    steps: [
      { id: "order", title: "Look the order up", tool: "get_order", args: { id: 1042 } },
      { id: "restock", title: "Put the item back", tool: "restock_item", args: { item: from("order", "/item") } },
      {
        id: "refund",
        title: "Pay the customer back",
        tool: "card_refund",
        args: { order_id: 1042, amount: from("order", "/total"), card: "visa" },
        depends_on: ["restock"],
        backoff_ms: 0,
      },
      {
        id: "record",
        title: "Enter it in the books",
        tool: "record_refund",
        args: { reference: from("refund", "/reference") },
      },
      {
        id: "email",
        title: "Tell the customer",
        tool: "send_email",
        args: {
          address: "ada@example,com",
          options: { urgent: false, copies: ["a", "b"] },
          api_key: "test-secret-123",
        },
        depends_on: ["record"],
        requires_approval: true,
        lease_s: 5,
      },
    ],
    ...plan,
  });
  test.finish({ item: "LAMP", total: 100 });
  test.finish({ moved: 1 });
  const error = { kind: "server", code: 503, message: "The card gateway is down", retryable: true };
  for (let attempt = 0; attempt < 3; attempt++) test.fail(test.next()[0], error);
  return test;
}

/** Opens an override, as the server does before it is drafted. */
export function instruct(test: TestRun, instruction: string, more = {}) {
  const override = { type: "REDIRECTION", instruction, ...more };
  test.give(operator, { type: "override", override, drafter: "rules", maxSteps: 10_000 });
  return openOverride(test);
}

/** Records a draft of the open override, and the operator's answer to it or refinement of it. */
export function respond(test: TestRun, draft, answer: string) {
  const { id: patchId, round } = openOverride(test);
  test.give(SYSTEM, { type: "accept_draft", patchId, round, draft, source: "rules" });
  test.give(operator, { type: "clarify", patchId, answer });
  return openOverride(test);
}

function openOverride(test: TestRun) {
  return test.patch({ id: test.run.head.override_id });
}

/** A scripted endpoint that ends with the test, and what a procedure needs to call it. */
export async function scriptedCall(settings = {}) {
  const endpoint = await startScriptedModel();
  onTestFinished(() => endpoint.close());
  const model = connectModel({ name: "scripted", baseUrl: endpoint.baseUrl, timeoutMs: 20_000, ...settings });
  const tries: RecordedTry[] = [];
  const codes = () => tries.map(({ errors }) => errors.map(({ code }) => code).join());
  return { endpoint, tries, codes, call: { model, onTry: (tried: RecordedTry) => void tries.push(tried) } };
}

/** The JSON in each `<name>` section of a prompt's text. */
export function sections(text: string, name: string) {
  return [...text.matchAll(new RegExp(`^<${name}>\\n([^<]*)\\n</${name}>$`, "gm"))].map((match) =>
    JSON.parse(match[1]!),
  );
}
