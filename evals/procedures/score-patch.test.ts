import { expect, it } from "vitest";
import { operationsInputSchema } from "../../lib/core/patch/operation";
import { from, stuckRefund } from "../../test/support/language-kit";
import { scorePatch } from "./score-patch";

const { run } = stuckRefund();
const { constraints } = run.brief;
const on = (operation, target_step_id, more = {}) => ({ operation, target_step_id, rollback: true, ...more });
const modify = (id, fields) =>
  on("MODIFY", id, { new_step_definition: { ...run.steps.get(id)!.definition, ...fields } });
const insert = (step) => ({ operation: "INSERT", new_step_definition: step });
const waits = (id, ...depends_on) => on("REORDER", id, { new_step_definition: { depends_on } });
const setting = (...list) => ({ operation: "SET_CONSTRAINTS", constraints: list });

const wire = (amount) => ({ tool: "wire_transfer", args: { order_id: 1042, amount } });
const byWire = { change: { refund: wire(from("order", "/total")) } };
const look = { id: "look", tool: "get_order", args: { id: 1042 } };
const lookFirst = { insert: [look], change: { email: { depends_on: ["record", "look"] } } };
const noMail = { drop: ["email"] };

it.each([
  ["right", 0, "skipping for deleting", noMail, [on("SKIP", "email")]],
  [
    "right",
    0,
    "a value for a reference to it, and a new title",
    byWire,
    [modify("refund", { ...wire(100), title: "Wire" })],
  ],
  [
    "right",
    0,
    "a step that replaces the one to change",
    byWire,
    [
      insert({ id: "w", ...wire(100), backoff_ms: 0 }),
      modify("record", { args: { reference: from("w", "/reference") } }),
      on("DELETE", "refund"),
    ],
  ],
  [
    "right",
    0,
    "another id for a new step",
    lookFirst,
    [insert({ ...look, id: "x", args: { id: "1042" } }), waits("email", "x", "record")],
  ],
  ["right", 0, "other words for a rule", { constraint: ["cheque"] }, [setting("No Cheques", ...constraints)]],
  ["wrong", 0, "another amount", byWire, [modify("refund", wire(99))]],
  ["wrong", 0, "a new step that nothing waits for", lookFirst, [insert(look)]],
  [
    "wrong",
    1,
    "a second new step",
    lookFirst,
    [insert(look), insert({ ...look, id: "x" }), waits("email", "look", "record")],
  ],
  [
    "wrong",
    1,
    "an approval that is lost",
    byWire,
    [modify("refund", wire(100)), modify("email", { requires_approval: false })],
  ],
  ["wrong", 1, "a wait that is lost", byWire, [modify("refund", wire(100)), waits("email")]],
  ["wrong", 1, "finished work that is redone", byWire, [modify("refund", wire(100)), on("RETRY", "restock")]],
  [
    "wrong",
    0,
    "a goal that nobody asked for",
    noMail,
    [on("DELETE", "email"), { operation: "SET_GOAL", goal: "Other" }],
  ],
  ["wrong", 0, "a rule about something else", { constraint: ["cheque"] }, [setting("No cash", ...constraints)]],
  ["wrong", 0, "a rule in place of the others", { constraint: ["cheque"] }, [setting("No cheques")]],
  ["refused", 0, "what the validator refuses", noMail, [on("DELETE", "refund")]],
])("is %s, with %i needless changes, for %s", (outcome, needless, _, edit, written) => {
  const operations = operationsInputSchema.parse(written);
  expect(scorePatch({ expect: [edit] } as never, run, { kind: "operations", summary: "", operations })).toMatchObject({
    outcome,
    counts: { "needless steps": needless, invalid: outcome === "refused" },
  });
});
