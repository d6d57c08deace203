import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { scriptedCall, sections, stuckRefund } from "../../../test/support/language-kit";
import { TestRun } from "../../../test/support/run-kit";
import { judgementSchema } from "../../core/escalation/escalation";
import { writeReportWithModel } from ".";

const sound = {
  error_summary: 'All 3 attempts failed with 503 "The card gateway is down".',
  state_at_failure: "2 of 5 steps are finished. The refund of 100 for order 1042 was not paid, and record waits.",
  blocking_issue: "The gateway behind card_refund doesn't answer, so the customer's money hasn't moved.",
  recommended_human_action: "Retry in 15 minutes, or use wire_transfer.",
  urgency: "CRITICAL",
};

async function written(test: TestRun, ...replies: object[]) {
  const kit = await scriptedCall();
  kit.endpoint.reply("escalation-report", ...replies.map((json) => ({ json })));
  return { ...kit, report: await writeReportWithModel({ ...kit.call, run: test.run, escalation: test.open[0]! }) };
}

it("takes a report that the record bears out", async () => {
  expect((await written(stuckRefund(), sound)).report).toEqual(sound);
});

it("raises an urgency that is below the floor", async () => {
  expect((await written(stuckRefund(), { ...sound, urgency: "low" })).report?.urgency).toBe("HIGH");
});

it.each([
  "It failed three times, each time with a 5xx.",
  "The first two attempts and the last one got 'the card gateway is down.'",
  "The call and its 2 retries failed with “The card … is down”.",
  "Attempt 1 failed like attempt 2.",
])("accepts: %s", async (error_summary) => {
  expect((await written(stuckRefund(), { ...sound, error_summary })).codes()).toEqual([""]);
});

it.each([
  ["wrong_count", { error_summary: "All 5 attempts failed." }],
  ["wrong_count", { error_summary: "It failed twice." }],
  ["wrong_count", { blocking_issue: "It gave up after four tries." }],
  ["wrong_count", { state_at_failure: "4 of 5 steps are finished." }],
  ["wrong_count", { state_at_failure: "2 of 9 steps are finished." }],
  ["invented_number", { error_summary: "The gateway answered 502." }],
  ["invented_number", { recommended_human_action: "Pay 104 by hand." }],
  ["invented_code", { error_summary: "It failed with ECONNABORTED_X." }],
  ["invented_code", { blocking_issue: "A GatewayError stops it." }],
  ["invented_code", { recommended_human_action: "Use paypal_refund." }],
  ["invented_quote", { error_summary: 'It said "Card declined".' }],
  ["invented_error", { error_summary: "Every attempt timed out." }],
  ["invalid_field", { blocking_issue: " " }],
  ["invalid_field", { urgency: "SOON" }],
])("refuses with %s, and asks once more, more strictly: %j", async (code, fields) => {
  const { report, codes, endpoint } = await written(stuckRefund(), { ...sound, ...fields }, sound);
  expect(codes()[0]?.split(",")).toContain(code);
  expect(endpoint.requests[1]!.text).toContain("This is the last try");
  expect(report).toEqual(sound);
});

it("leaves the template after two tries", async () => {
  const { report, tries } = await written(stuckRefund(), {}, {}, sound);
  expect([report, tries.length]).toEqual([null, 2]);
});

it("must say so when there is no history, and never sees a secret", async () => {
  const test = new TestRun({
    steps: [{ id: "a", tool: "pay", args: { api_key: "test-secret-123" }, requires_approval: true }],
  });
  test.next();
  const template = judgementSchema.parse(test.open[0]!.report);
  const { codes, endpoint } = await written(test, { ...template, error_summary: "The call keeps failing." }, template);
  expect(codes()).toEqual(["invented_error", ""]);
  expect(endpoint.requests[0]!.text).not.toContain("test-secret-123");
});

it("keeps the template's warning when a call may have taken effect", async () => {
  const test = new TestRun({ steps: [{ id: "a", tool: "pay" }] });
  test.fail(test.next()[0], { kind: "timeout", message: "No answer" });
  const rash = {
    error_summary: "The payment got no answer.",
    state_at_failure: "The customer waits.",
    blocking_issue: "The payment was not made.",
    recommended_human_action: "Pay again.",
    urgency: "CRITICAL",
  };
  expect((await written(test, rash)).report).toEqual({
    ...rash,
    blocking_issue: "pay may or may not have taken effect: No answer",
    recommended_human_action:
      "Look in the system behind pay. If the call took effect, provide its output; if not, retry.",
  });
});

it("cuts a long history of long errors, and keeps its two ends", async () => {
  const test = new TestRun({ steps: [{ id: "a", tool: "look", max_attempts: 100, backoff_ms: 0 }] });
  for (let number = 1; number <= 100; number++)
    test.fail(test.next()[0], { message: `No. ${number}: ${"trace ".repeat(5000)}` });
  const { text } = (await written(test)).endpoint.requests[0]!;
  expect(text.length).toBeLessThan(16_000);
  for (const part of ["No. 1:", "[cut: 92 more attempts]", "No. 100:"]) expect(text).toContain(part);
});

describe("the prompt's examples", () => {
  const prompt = readFileSync("prompts/escalation-report.md", "utf8");
  const replies = [...prompt.matchAll(/^Reply: (.*)$/gm)].map((match) => JSON.parse(match[1]!));

  it.each(sections(prompt, "escalation").map((escalation, index) => [escalation, index]))(
    "pass at the first try (%#)",
    async (escalation, index) => {
      const { step, tool, effect, idempotent, args, done_before_it = [], waiting_for_it = [] } = escalation;
      const test = new TestRun({
        goal: sections(prompt, "run")[index].goal,
        tools: [{ name: tool, effect, idempotent }, { name: "other" }],
        steps: [
          ...done_before_it.map((id) => ({ id, tool: "other" })),
          { id: step, tool, args, depends_on: done_before_it, backoff_ms: 0 },
          ...waiting_for_it.map((id) => ({ id, tool: "other", depends_on: [step] })),
        ],
      });
      done_before_it.forEach(() => test.finish());
      for (const { error, effects } of sections(prompt, "attempts")[index]) test.fail(test.next()[0], error, effects);
      const { report, tries, endpoint } = await written(test, replies[index]);
      expect(sections(endpoint.requests[0]!.text, "escalation").at(-1)).toMatchObject(escalation);
      expect(tries[0]!.errors).toEqual([]);
      expect(report?.error_summary).toBe(replies[index].error_summary);
    },
  );
});
