import { expect, test } from "vitest";
import { TestRun } from "../../../test/support/run-kit";
import { operationsInputSchema } from "./operation";
import { summarise } from "./summary";

const MAIL = { id: "mail", title: "Tell them", tool: "look", args: { to: "a", cc: "b" }, depends_on: ["load"] };
const { run } = new TestRun({ steps: [{ id: "load", tool: "look" }, { id: "chat", tool: "look" }, MAIL] });

const reorder = (...depends_on: string[]) => ({
  operation: "REORDER",
  target_step_id: "mail",
  new_step_definition: { depends_on },
});
const insert = (...depends_on: string[]) => ({
  operation: "INSERT",
  new_step_definition: { id: "check", tool: "look", depends_on },
});
const modify = (fields: object) => ({
  operation: "MODIFY",
  target_step_id: "mail",
  new_step_definition: { ...MAIL, ...fields },
});

test.each([
  ['Make "Tell them" wait for "chat".', [reorder("load", "chat")]],
  ['Make "Tell them" wait for "chat" instead of "load".', [reorder("chat")]],
  ['Let "Tell them" run without waiting for "load".', [reorder()]],
  ['Add "check" between "load" and "Tell them".', [insert("load"), reorder("check")]],
  ['Add "check" before "Tell them".', [insert(), reorder("load", "check")]],
  ['Add "check" after "load".', [insert("load")]],
  ['Change "to" and "cc" in "Tell them".', [modify({ args: { to: "c" } })]],
  ['Change "Tell them".', [modify({ args: {}, requires_approval: true })]],
])("%s", (sentence, operations) => {
  expect(summarise(operationsInputSchema.parse(operations), run)).toBe(sentence);
});

test("without the run, a new order is stated whole", () => {
  const said = (...ids: string[]) => summarise(operationsInputSchema.parse([reorder(...ids)]));
  expect(said("load", "chat")).toBe('Make "mail" wait for "load" and "chat".');
  expect(said()).toBe('Let "mail" run as soon as it can.');
});
