import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import type { AuditEvent } from "../../lib/core/audit/event";
import { deedOf } from "./sentences";
import { OF_SYSTEM } from "./system-sentences";
import { wordsOf } from "./words";

const entry = (type: string, data: object, content?) => ({ event: { type, data } as AuditEvent, content });

// The compiler holds the events of runs to the same.
test("every event of the system stream that the docs list has a sentence", () => {
  const docs = readFileSync(new URL("../../docs/audit-log.md", import.meta.url), "utf8");
  const table = docs.slice(docs.indexOf("| Type in `system`")).split("\n\n")[0]!;
  expect(table.match(/(?<=`)\w+\.\w+(?=`)/g)!.toSorted()).toEqual(Object.keys(OF_SYSTEM).toSorted());
});

test.each([
  ["stop.placed", { tool: null }, { reason: "Outage" }, "stopped every run"],
  ["stop.lifted", { tool: "pay" }, undefined, "lifted the stop on every call of pay"],
  [
    "standing_approval.granted",
    { tool: "pay", run_id: "run_1", until: null },
    { condition: "amount < 5", agent: null },
    "gave a standing approval for calls of pay, in one run, where amount < 5",
  ],
  ["channel.added", { kind: "slack" }, { name: "On call" }, "added the Slack channel “On call”"],
  ["channel.removed", { kind: "email" }, undefined, "removed the email channel"],
  [
    "escalation.assigned",
    { tool: "pay" },
    { assignee: { name: "a@b.c" } },
    "assigned the escalation about the pay call to a@b.c",
  ],
  [
    "escalation.overdue",
    { tool: null, action: "reroute", queue: "leads" },
    undefined,
    "saw the deadline pass for the run, and moved it to the queue “leads”",
  ],
  ["run.erased", { cause: "retention" }, undefined, "erased the run's content, as its retention period had passed"],
  ["secret.revealed", { step_id: "pay", count: 2 }, undefined, "revealed 2 masked values in the step “pay”"],
  [
    "user.sign_in_refused",
    { user_id: null, method: "oidc", cause: "no_group" },
    undefined,
    "refused a sign-in through single sign-on: none of their groups gives a role",
  ],
  [
    "audit.exported",
    { format: "csv", content: false },
    { filters: { tool: "pay" } },
    "exported part of the record as CSV, without content",
  ],
  ["constructor", {}, undefined, "recorded constructor"],
])("%s reads as a sentence", (type, data, content, sentence) => {
  expect(deedOf(entry(type, data, content))).toBe(sentence);
});

test("all that a person typed is shown, whatever its type", () => {
  expect(wordsOf(entry("escalation.resolved", {}, { answer: 0, note: "None left" }))).toEqual(["0", "None left"]);
  expect(wordsOf(entry("patch.requested", {}, { instruction: null, notes: "Rang them" }))).toEqual(["Rang them"]);
  expect(wordsOf(entry("policy.changed", {}, { approval_rules: [{ name: "Large" }], queues: [{}] }))).toEqual([
    "It now has 1 approval rule (“Large”) and 1 named queue.",
  ]);
});
