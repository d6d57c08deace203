import { expect, test } from "vitest";
import { DEFAULT_POLICY, type Policy } from "@/lib/core/policy";
import { policyChanges } from "./policy-changes";

const said = (before: Partial<Policy>, after: Partial<Policy>) =>
  policyChanges({ ...DEFAULT_POLICY, ...before }, { ...DEFAULT_POLICY, ...after }).map(
    (it) => `${it.kind}: ${it.what}`,
  );

test("each rule that differs is named, and no other", () => {
  const rule = (name: string, condition?: string) => ({ name, condition, approver: "operator" as const });
  expect(
    said(
      { approval_rules: [rule("kept"), rule("big", "amount > 5"), rule("gone")] },
      { two_person_rule: false, approval_rules: [rule("big", "amount > 9"), rule("kept")], queues: [{ name: "pay" }] },
    ),
  ).toEqual([
    "changed: Two-person rule",
    "changed: Approval rule “big”",
    "added: Queue pay",
    "removed: Approval rule “gone”",
  ]);
});

test("a move counts where the first match wins, and a second route to one queue is not hidden by the first", () => {
  const [a, b] = [{ queue: "a" }, { queue: "b" }];
  expect(said({ routing_rules: [a, b] }, { routing_rules: [b, a] })).toEqual(["changed: Order of routing rules"]);
  expect(said({ routing_rules: [a] }, { routing_rules: [a, { ...a, tools: ["x"] }] })).toEqual([
    "added: Route to a (2)",
  ]);
});
