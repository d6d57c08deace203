import { readFileSync } from "node:fs";
import { afterEach, beforeEach, describe, expect, it } from "vitest";
import { sections } from "../../../test/support/language-kit";
import { startScriptedModel, type ScriptedModel } from "../../../test/support/scripted-model";
import { checkStep, needsReview } from "../../core/check/check-step";
import type { CheckedStep } from "../../core/check/checked-step";
import { DEFAULT_CHECK_SETTINGS as settings } from "../../core/check/failure-mode";
import type { RecordedTry } from "../../core/model-try";
import { connectModel } from "../model";
import { judgeRunWithModel, judgeStepWithModel } from ".";
import { checkReply, replySchema } from "./reply";

let endpoint: ScriptedModel;
let tries: RecordedTry[];
beforeEach(async () => {
  endpoint = await startScriptedModel();
  tries = [];
});
afterEach(() => endpoint.close());

const rates: CheckedStep = {
  id: "rates",
  name: "Get rates",
  tool: { name: "get_rates", effect: "read", idempotent: true },
  args: { api_key: "test-secret-123" },
  output: { date: "2031-02-11", usd: 1.09 },
  success_criteria: "The rates are today's",
  reads: ["day"],
};
const day: CheckedStep = { ...rates, id: "day", output: "Tuesday 4 March", success_criteria: undefined, reads: [] };
const sound = { step_id: "rates", status: "success", recoverable: true, recommended_action: "continue" };
const stale = {
  ...sound,
  status: "failure",
  failure_mode: "criteria_not_met",
  evidence: [{ path: "/date", quote: "2031-02-11", note: "Old" }],
  recommended_action: "retry",
};

const reply = (...steps: object[]) => ({ json: { steps, summary: "The model's words." } });
const errorCodes = () => tries.map(({ errors }) => errors.map(({ code }) => code));
const call = () => ({
  model: connectModel({ name: "scripted", baseUrl: endpoint.baseUrl, timeoutMs: 20_000 }),
  onTry: (tried: RecordedTry) => void tries.push(tried),
  settings,
});

function judge(step: CheckedStep, ...judgements: object[]) {
  endpoint.reply("output-check", ...judgements.map((judgement) => reply(judgement)));
  const ruleVerdict = checkStep(step, settings);
  return judgeStepWithModel({
    ...call(),
    goal: "Price the order",
    risk_level: "low",
    plan: [day, step],
    step,
    ruleVerdict,
  });
}

describe("judgeStepWithModel", () => {
  it("fails an output that the rules passed", async () => {
    const { evidence, failure_mode } = stale;
    expect(await judge(rates, stale)).toMatchObject({
      status: "failure",
      evidence,
      failure_mode,
      success_criteria: "judged",
      source: "model",
    });
  });

  it("shows the goal, the trace, the modes and the step's own risk, and no secret", async () => {
    await judge({ ...rates, tool: { ...rates.tool, effect: "financial" } }, sound);
    const input = tries[0]!.input.at(-1)!.content;
    for (const part of ["Price the order", "Tuesday 4 March", "blocked_page", "today's", '"risk_level":"high"']) {
      expect(input).toContain(part);
    }
    expect(endpoint.requests[0]!.text).not.toContain("test-secret-123");
  });

  it("cuts a large output to fit", async () => {
    await judge({ ...rates, output: "word ".repeat(1e5) }, sound);
    expect(tries[0]!.input.at(-1)!.content.length).toBeLessThan(15_000);
  });

  it.each([
    ["quote_not_found", { ...stale, evidence: [{ path: "/date", quote: "1999", note: "" }] }],
    ["quote_not_found", { ...stale, evidence: [{ path: "/date", quote: "", note: "" }] }],
    ["no_evidence", { ...stale, evidence: [] }],
    ["continue_after_failure", { ...stale, recommended_action: "continue" }],
  ])("asks again after %s", async (code, bad) => {
    expect((await judge(rates, bad, stale)).status).toBe("failure");
    expect(errorCodes()).toEqual([[code], []]);
  });

  it("is unknown after two bad replies", async () => {
    const other = { ...sound, step_id: "other" };
    const verdict = await judge(rates, other, other, sound);
    expect(verdict).toMatchObject({ status: "unknown", success_criteria: "not_judged", source: "rules" });
    expect(errorCodes()).toEqual(Array(2).fill(["unknown_step", "missing_step"]));
  });

  it("may overrule a guess of the rules, but not a broken expect", async () => {
    expect(await judge({ ...rates, output: [] }, sound)).toMatchObject({ status: "success", failure_mode: null });
    const verdict = await judge({ ...rates, expect: { required: ["eur"] } }, sound, sound);
    expect(verdict).toMatchObject({ status: "failure", failure_mode: "expect_mismatch" });
    expect(errorCodes().slice(1)).toEqual([["binding_finding"], ["binding_finding"]]);
  });

  it("cannot slip a failure past review by calling it reported, or have a payment repeated", async () => {
    const payment = { ...rates, tool: { name: "pay", effect: "financial" as const, idempotent: false } };
    const verdict = await judge(payment, { ...stale, failure_mode: "reported_failure" });
    expect(needsReview(verdict, payment, "low")).toBe(true);
    expect(verdict.recommended_action).toBe("escalate");
  });
});

describe("judgeRunWithModel", () => {
  const judgeRun = (steps: CheckedStep[]) =>
    judgeRunWithModel({ ...call(), run: { workflow_id: "w", goal: "Price", risk_level: "low", steps } });
  const many = Array.from({ length: 70 }, (_, index) => ({ ...day, id: `d${index}` }));

  it("computes the spread of what the model finds", async () => {
    endpoint.reply("output-check", reply(stale, { ...sound, step_id: "day" }));
    const report = await judgeRun([
      { ...rates, reads: [] },
      { ...day, reads: ["rates"] },
      { ...day, id: "x", skipped: true },
    ]);
    expect(report).toMatchObject({
      source: "model",
      cascading_failures: [{ root_step_id: "rates", affected_steps: ["day"] }],
    });
    expect(report.summary).toContain("The model's words.");
  });

  it("judges steps with criteria first in a long run, and says how many it left to the rules", async () => {
    endpoint.always("output-check", ({ body }) => {
      const ids = [...body.messages.at(-1)!.content.matchAll(/"step_id":"(\w+)"/g)];
      return reply(...ids.map(([, step_id]) => ({ ...sound, step_id })));
    });
    const report = await judgeRun([...many, rates]);
    expect(report.steps.at(-1)?.success_criteria).toBe("judged");
    expect(report.summary).toContain("Only the rules checked 11 steps");
  });

  it("asks for a person, and stops asking the model, when the model is down", async () => {
    endpoint.always("output-check", { fault: "dropped" });
    expect(await judgeRun(many)).toMatchObject({
      overall_status: "degraded",
      requires_human_review: true,
      source: "rules",
    });
    expect(tries).toHaveLength(2);
  });
});

it("teaches with examples that pass its own validator", () => {
  const prompt = readFileSync(new URL("../../../prompts/output-check.md", import.meta.url), "utf8");
  const replies = [...prompt.matchAll(/^Reply: (.*)$/gm)].map(([, text]) => JSON.parse(text!));
  expect(replies).toHaveLength(4);
  for (const [index, [{ step_id: id, output }]] of sections(prompt, "steps_to_judge").entries()) {
    const step = { ...rates, id, output };
    const checked = checkReply(replySchema.parse(replies[index]), [
      { step, output, ruleVerdict: checkStep(step, settings) },
    ]);
    expect(checked).toHaveProperty("value");
  }
});
