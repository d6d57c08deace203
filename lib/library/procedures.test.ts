import { describe, expect, it, onTestFinished } from "vitest";
import { startScriptedModel } from "../../test/support/scripted-model";
import { checkOutputs, InputError, patchPlan, recoverFromDeadEnd, reportEscalation } from "./index";
import type { Plan, Step } from "./index";

const tools = [{ name: "search", effect: "read" }, { name: "save" }, { name: "pay", effect: "financial" }] as const;
const planOf = (...steps: Step[]): Plan => ({ goal: "Test the library", tools, steps });
const gone = { message: "The page is gone", kind: "invalid" } as const;
const down = { message: "The service is down", kind: "server" } as const;
const statuses = (plan: Plan | null) => Object.fromEntries(plan!.steps.map(({ id, status }) => [id, status]));

async function faultsOf(result: Promise<unknown>) {
  const error = await result.catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  for (const { message } of (error as InputError).faults) expect((error as Error).message).toContain(message);
  return (error as InputError).faults.map(({ code, path }) => `${code} ${path}`);
}

async function scripted(prompt: string, ...replies: unknown[]) {
  const endpoint = await startScriptedModel();
  onTestFinished(() => endpoint.close());
  endpoint.reply(prompt, ...replies.map((json) => ({ json })));
  return { name: "scripted", baseUrl: endpoint.baseUrl };
}

describe("patchPlan", () => {
  const value = { id: 12345678901234567890n, text: "a\u0000\ud83d", ["__proto__"]: { admin: true } };
  const plan = planOf(
    { id: "find", tool: "search", status: "succeeded", output: value },
    { id: "refund", tool: "pay", args: { amount: 90 }, depends_on: ["find"], status: "succeeded", output: "paid" },
    { id: "note", tool: "save", depends_on: ["refund"] },
  );

  it("names the side effect that a sentence undoes, keeps other values exact, and leaves its input alone", async () => {
    const before = structuredClone(plan.steps.slice(1));
    const result = await patchPlan({ plan, instruction: "redo refund; set amount to 40 in refund" });
    if (result.status !== "proposed") expect.fail(result.status);
    expect(result).toMatchObject({ source: "rules", tries: [], requires_human_review: true });
    expect(result.diff.side_effects).toMatchObject([{ step_id: "refund", happened: "yes", repeats: true }]);
    expect(result.plan.steps[0]?.output).toStrictEqual(value);
    expect(result.plan.steps[1]).toMatchObject({ args: { amount: 40 }, status: "pending", output: null });
    expect(plan.steps.slice(1)).toEqual(before);
    expect(await patchPlan({ plan: result.plan, instruction: "skip note" })).toMatchObject({ status: "proposed" });
  });

  it("asks about an unclear sentence, and takes the answer", async () => {
    const asked = await patchPlan({ plan, instruction: "make it nicer" });
    if (asked.status !== "needs_clarification") expect.fail(asked.status);
    const clarifications = [{ question: asked.question, answer: "skip note" }];
    const answered = await patchPlan({ plan, instruction: "make it nicer", clarifications });
    expect(answered).toMatchObject({ revised_plan: ["find", "refund"] });
  });

  it("returns the validator's faults", async () => {
    const result = await patchPlan({ plan, operations: [{ operation: "DELETE", target_step_id: "refund" }] });
    expect(result).toMatchObject({ status: "failed", source: "person", faults: [{ code: "completed_step_changed" }] });
  });

  it("asks the model again after a bad reply, and shows both tries", async () => {
    const deleting = (target_step_id: string) => ({ patch_operations: [{ operation: "DELETE", target_step_id }] });
    const model = await scripted("plan-patch", deleting("nope"), deleting("note"));
    expect(await patchPlan({ plan, instruction: "No need to write it down", model })).toMatchObject({
      source: "model",
      revised_plan: ["find", "refund"],
      tries: [{ errors: [{ code: "unknown_step" }] }, { errors: [] }],
    });
  });
});

describe("reportEscalation", () => {
  const failed = (state: Partial<Step>) => ({
    plan: planOf({ id: "a", tool: "search", status: "failed", ...state }),
    step_id: "a",
  });

  it("claims no errors that it was not given", async () => {
    expect(await reportEscalation(failed({ attempts: 3, error: down }))).toMatchObject({
      escalation_reason: "RETRY_BUDGET_EXHAUSTED",
      attempts_made: 3,
      error_summary: expect.stringContaining("The errors before it were not given"),
    });
  });

  it("doubts a payment that timed out, and names what it changed", async () => {
    const error = { message: "Too slow", kind: "timeout" } as const;
    expect(await reportEscalation(failed({ tool: "pay", error, effects: ["Reserved 40 EUR"] }))).toMatchObject({
      escalation_reason: "OUTCOME_UNKNOWN",
      state_at_failure: expect.stringContaining("Reserved 40 EUR"),
    });
  });

  it("refuses a step that has not failed for good", async () => {
    expect(await faultsOf(reportEscalation(failed({ attempts: [down] })))).toEqual(["attempts_left /step_id"]);
    expect(await faultsOf(reportEscalation(failed({ status: "pending" })))).toEqual(["not_failed /step_id"]);
  });

  it("takes the model's report, or keeps the template if none passes", async () => {
    const judgement = {
      error_summary: "The page no longer exists.",
      state_at_failure: "Nothing is done.",
      blocking_issue: "The page is gone.",
      recommended_human_action: "Skip the step.",
      urgency: "LOW",
    };
    const input = { ...failed({ error: gone }), model: await scripted("escalation-report", judgement, {}, {}) };
    expect(await reportEscalation(input)).toMatchObject({ ...judgement, source: "model", last_error: gone.message });
    expect(await reportEscalation(input)).toMatchObject({ source: "rules", tries: [{ number: 1 }, { number: 2 }] });
  });
});

describe("recoverFromDeadEnd", () => {
  const branches = ["a", "b", "c"];
  const forked = planOf(
    { id: "fork", branches },
    ...branches.map((id) => ({ id, branch: id, tool: "search", args: { id } })),
  );
  const failing = (plan: Plan | null, step_id: string, error: Step["error"] = gone) => ({
    step_id,
    plan: {
      ...plan!,
      steps: plan!.steps.map((step): Step => (step.id === step_id ? { ...step, status: "failed", error } : step)),
    },
  });

  it("keeps the budget and the tried branches in the plan that it returns", async () => {
    const first = await recoverFromDeadEnd(failing({ ...forked, max_backtracks: 1 }, "a"));
    expect(first).toMatchObject({ alternative_branch_id: "b", require_human_approval: false, source: "rules" });
    expect(statuses(first.plan)).toEqual({ fork: "succeeded", a: "abandoned", b: "pending", c: "dormant" });

    const second = await recoverFromDeadEnd({ plan: first.plan!, step_id: "b", reason: "Nothing fits" });
    expect(second).toMatchObject({ alternative_branch_id: "c", trigger: "agent", require_human_approval: true });
    expect(second.review_rationale).toContain("the budget of 1 backtrack is spent");

    const third = await recoverFromDeadEnd(failing(second.plan, "c"));
    expect(third).toMatchObject({ backtrack_target_step_id: null, require_human_approval: true, plan: null });
  });

  it("refuses what another branch does not mend, and a step that the run is not at", async () => {
    const denied = failing(forked, "a", { message: "Denied", kind: "auth" });
    expect(await faultsOf(recoverFromDeadEnd(denied))).toEqual(["not_a_dead_end /step_id"]);
    const dormant = { plan: forked, step_id: "b", reason: "Stuck" };
    expect(await faultsOf(recoverFromDeadEnd(dormant))).toEqual(["step_not_live /step_id"]);
  });

  it("takes the branch that the model chooses", async () => {
    const model = await scripted("dead-end", {
      lessons_from_dead_end: "a and b share a source",
      way_on: { take: "untried_branch", branch: "c" },
      rationale: "It has its own source",
      confidence: "high",
    });
    const result = await recoverFromDeadEnd({ ...failing(forked, "a"), model });
    expect(result).toMatchObject({ source: "model", tries: [{ errors: [] }] });
    expect(statuses(result.plan)).toMatchObject({ b: "dormant", c: "pending" });
  });
});

describe("checkOutputs", () => {
  const plan = planOf(
    { id: "find", tool: "search", status: "succeeded", output: [] },
    { id: "keep", tool: "save", args: { rows: { $from: "find" } }, status: "succeeded", output: "Saved" },
  );

  it("finds a hollow output and what was built on it, unless that mode is off", async () => {
    expect(await checkOutputs({ plan: { ...plan, id: "mine" } })).toMatchObject({
      workflow_id: "mine",
      cascading_failures: [{ root_step_id: "find", affected_steps: ["keep"] }],
      source: "rules",
    });
    const checks = { disabled: [{ mode: "empty_result" }] };
    expect((await checkOutputs({ plan, checks })).overall_status).toBe("success");
    expect(await checkOutputs({ plan, step_id: "keep" })).toMatchObject({ steps: [{ status: "success" }] });
  });

  it("passes no step whose output it has not seen", async () => {
    const calls = {
      ...planOf({ id: "a", tool: "search", status: "succeeded" }, { id: "b", tool: "search" }),
      open: true,
    };
    expect((await checkOutputs({ plan: calls, step_id: "a" })).steps[0]?.status).toBe("unknown");
    expect(await faultsOf(checkOutputs({ plan: calls, step_id: "b" }))).toEqual(["no_result /step_id"]);
  });

  it.each([undefined, "a"])("has the model judge criteria in words, with the step_id %s", async (step_id) => {
    const evidence = [{ path: "", quote: "Bonjour", note: "It is French" }];
    const verdict = { step_id: "a", status: "failure", evidence, recoverable: true, recommended_action: "retry" };
    const model = await scripted("output-check", { steps: [verdict], summary: "Wrong language" });
    const plan = planOf({
      id: "a",
      tool: "search",
      success_criteria: "In English",
      status: "succeeded",
      output: "Bonjour",
    });
    expect(await checkOutputs({ plan, step_id, model })).toMatchObject({
      source: "model",
      requires_human_review: true,
      steps: [{ evidence, success_criteria: "judged" }],
      tries: [{ errors: [] }],
    });
  });
});

describe("bad input", () => {
  it("has every fault named at once", async () => {
    const steps = [
      { id: "a", tool: "serch", status: "done" },
      { id: "b", tool: "save", depends_on: ["z"], attempts: -1 },
      { id: "c", tool: "save", requires_aproval: true },
    ];
    const input = { plan: { goal: "", tools, steps }, model: { name: "m" }, checks: { disabled: [{ mode: "x" }] } };
    expect((await faultsOf(checkOutputs(input as never))).toSorted()).toEqual([
      "invalid_field /model",
      "invalid_field /plan/goal",
      "invalid_field /plan/steps/0/status",
      "invalid_field /plan/steps/1/attempts",
      "unknown_field /plan/steps/2",
      "unknown_mode /checks/disabled/0",
      "unknown_step /plan/steps/1",
      "unknown_tool /plan/steps/0/tool",
    ]);
  });

  it("includes each state that disagrees with the plan", async () => {
    const plan = planOf(
      { id: "fork", branches: ["x", "y"], tried_branches: ["z"] },
      { id: "x", branch: "x", tool: "search", status: "abandoned" },
      { id: "y", branch: "y", tool: "search", status: "succeeded" },
      { id: "early", tool: "search", output: 1 },
      { id: "late", tool: "search", depends_on: ["early"], status: "held" },
      { id: "both", tool: "search", status: "succeeded", error: gone },
    );
    const expected = plan.steps.map((_, index) => `inconsistent_state /plan/steps/${index}`);
    expect(await faultsOf(checkOutputs({ plan }))).toEqual(expected);
  });

  it("includes no input, no plan, an unknown step and a circular output", async () => {
    const output: unknown[] = [];
    output.push(output);
    expect(await faultsOf(checkOutputs(undefined as never))).toEqual(["invalid_field "]);
    expect(await faultsOf(checkOutputs({} as never))).toEqual(["invalid_field /plan"]);
    expect(await faultsOf(reportEscalation({ plan: planOf(), step_id: "a" }))).toEqual(["unknown_step /step_id"]);
    expect(await faultsOf(checkOutputs({ plan: planOf({ id: "a", tool: "save", output }) }))).toEqual(["too_deep "]);
  });
});
