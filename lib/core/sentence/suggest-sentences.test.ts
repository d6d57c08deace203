import { expect, it } from "vitest";
import { instruct, stuckRefund } from "../../../test/support/language-kit";
import { TestRun } from "../../../test/support/run-kit";
import { draftPatchByRules, suggestSentences } from ".";

it("offers what fits the step in trouble, or the given one", () => {
  const { run } = stuckRefund();
  expect(suggestSentences(run)).toEqual(["retry refund", "skip refund and everything after it"]);
  expect(suggestSentences(run, "email")).toEqual(["skip email"]);
  expect(suggestSentences(run, "restock")).toEqual([
    "add unstock_item before restock with the same arguments; redo restock",
    "redo restock",
  ]);
  expect(suggestSentences(run, "nowhere")).toEqual([]);
});

it("offers a tool that can stand in, but not one that undoes, and no repeat of a call that may have taken effect", () => {
  const failed = (error) => {
    const tools = [
      { name: "card", compensate_with: "void" },
      { name: "void" },
      { name: "wire" },
      { name: "look", effect: "read" },
    ];
    const test = new TestRun({ tools, steps: [{ id: "pay", tool: "card" }] });
    test.fail(test.next()[0], error);
    return test.run;
  };
  expect(suggestSentences(failed({ kind: "invalid" }))).toEqual(["use wire instead for pay", "retry pay", "skip pay"]);
  expect(suggestSentences(failed({ kind: "timeout" }))).toEqual(["skip pay"]);
});

it("offers the other branch", () => {
  const { run } = new TestRun({
    steps: [
      { id: "how", branches: ["api", "scrape"] },
      { id: "get", tool: "look", branch: "api" },
    ],
  });
  expect(suggestSentences(run, "get")).toContain("take the branch scrape");
});

it("does not offer a branch that has died", () => {
  const steps = ["api", "scrape"].map((branch) => ({ id: branch, tool: "look", branch }));
  const test = new TestRun({ steps: [{ id: "how", branches: ["api", "scrape"] }, ...steps] });
  test.deadEnd("api");
  expect(suggestSentences(test.run, "scrape")).not.toContain("take the branch api");
});

it.each([
  "it",
  "if",
  "not",
  "the",
  "again",
  "goal",
  "approval",
  "then",
  "a and b",
  'say "hi"; go',
  "Step",
  "a\\",
  "日本語",
  "🙂",
  "1",
  "x.",
])("names a step called %j so that the sentence changes that step and no other", (id) => {
  const test = new TestRun({ steps: [id, "step", "other"].map((own) => ({ id: own, tool: "look" })) });
  const patch = instruct(test, "unused", { step_id: "other" });
  const sentences = suggestSentences(test.run, id);
  expect(sentences).toHaveLength(2);
  for (const instruction of sentences) {
    expect(draftPatchByRules(test.run, { ...patch, instruction })).toMatchObject({
      operations: [{ target_step_id: id }],
    });
  }
});
