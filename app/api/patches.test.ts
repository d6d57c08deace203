import { afterAll, beforeAll, beforeEach, expect, test, vi } from "vitest";
import { expectReplayToMatch, ok, startRun } from "../../test/support/api-kit";
import { startScriptedModel, type ScriptedModel } from "../../test/support/scripted-model";
import { describeOnAnyDatabase, type TestServer } from "../../test/support/server";

const PLAN = {
  tools: [
    { name: "get_order", effect: "read" },
    { name: "refund", effect: "financial" },
    { name: "wire_transfer", effect: "financial" },
    { name: "send_email" },
  ],
  constraints: ["Never refund more than was paid"],
  steps: [
    { id: "order", tool: "get_order" },
    {
      id: "refund",
      tool: "refund",
      args: { amount: { $from: "order", path: "/total" } },
      max_attempts: 2,
      backoff_ms: 0,
    },
    { id: "email", tool: "send_email", depends_on: ["refund"] },
  ],
};

async function stuckRefund(server: TestServer) {
  const run = await startRun(server, PLAN);
  await run.succeed(await run.take(), { total: 40 });
  for (let failures = 0; failures < 2; failures++) {
    await run.fail(await run.take(), { message: "Gateway answered 503", kind: "server", retryable: true });
  }
  return run;
}

describeOnAnyDatabase("an override with no model", (getServer) => {
  test("redirects a stuck run in a sentence, by two people, with its finished work kept", async () => {
    const server = getServer();
    const run = await stuckRefund(server);
    expect((await ok(server.operator.get(`${run.path}/suggestions`))).sentences.join()).toContain("wire_transfer");
    const patch = await run.override({ instruction: "Use wire_transfer instead" });
    expect(patch).toMatchObject({
      status: "proposed",
      source: "rules",
      risk: "high",
      revised_plan: ["order", "refund", "email"],
      impact_assessment: { affected_pending_steps: ["refund", "email"], unaffected_steps: ["order"] },
    });
    const approve = (person, digest) => person.post(`/patches/${patch.id}/approve`, { digest });
    expect((await approve(server.operator, patch.digest)).status).toBe(403);
    expect((await approve(server.reviewer, "0".repeat(64))).status).toBe(409);
    expect((await approve(server.reviewer, patch.digest)).body.status).toBe("applied");
    expect((await approve(server.otherReviewer, patch.digest)).status).toBe(409);
    expect([await run.take(), await run.open()]).toMatchObject([{ tool: "wire_transfer", args: { amount: 40 } }, []]);
    expect((await run.events()).find(({ type }) => type === "patch.approved")).toMatchObject({
      actor: { name: "reviewer@example.com", role: "reviewer" },
      data: { risk: "high", digest: patch.digest, policy_version: 0, step_ids: ["refund"] },
    });
    await expectReplayToMatch(server, run.id);
  });

  test("asks about what it does not understand, and makes an author of whoever answers", async () => {
    const server = getServer();
    const run = await stuckRefund(server);
    const asked = await run.override({ instruction: "Sort this out somehow" });
    expect([asked.status, asked.digest]).toEqual(["needs_clarification", null]);
    const patch = await ok(
      server.reviewer.post(`/patches/${asked.id}/clarify`, { answer: "set amount to 30 in refund" }),
    );
    expect((await server.reviewer.post(`/patches/${patch.id}/approve`, patch)).body.code).toBe("two_person_rule");
    await run.approve(patch, server.otherReviewer);
    expect((await run.take()).args).toEqual({ amount: 30 });
  });

  test("binds an admin by the two-person rule, until it is turned off on the record", async () => {
    const { admin } = getServer();
    const run = await stuckRefund(getServer());
    const patch = await run.override({ instruction: "skip refund" }, admin);
    expect((await admin.post(`/patches/${patch.id}/approve`, patch)).status).toBe(403);
    const { version } = await ok(admin.put("/policy", { two_person_rule: false }));
    await run.approve(patch, admin);
    await ok(admin.put("/policy", { two_person_rule: true }));
    expect((await run.events()).find(({ type }) => type === "patch.approved").data.policy_version).toBe(version);
  });

  test.each([
    [{ instruction: "  " }, ["invalid_field"]],
    [{ instruction: "x".repeat(10_001) }, ["instruction_too_long"]],
    [{ instruction: "skip it", step_id: "ghost" }, ["unknown_step"]],
    [
      { operations: [{ operation: "DELETE", target_step_id: "order" }] },
      ["completed_step_changed", "dangling_reference"],
    ],
  ])("that is invalid changes nothing (%#)", async (request, codes) => {
    const run = await stuckRefund(getServer());
    const before = await run.events();
    const { status, body } = await getServer().operator.post(`${run.path}/overrides`, {
      type: "REDIRECTION",
      ...request,
    });
    expect([status, body.errors.map(({ code }) => code)]).toEqual([422, codes]);
    expect(await run.events()).toEqual(before);
  });
});

let model: ScriptedModel;
beforeAll(async () => void (model = await startScriptedModel()));
afterAll(() => model.close());
beforeEach(() => void model.requests.splice(0));

const patchOf = (...patch_operations) => ({ json: { patch_operations } });
const useTool = (tool) => patchOf({ operation: "MODIFY", target_step_id: "refund", new_step_definition: { tool } });

describeOnAnyDatabase(
  "an override with a model",
  (getServer) => {
    test.each([
      ["STEP_REJECTION", { operation: "DELETE", target_step_id: "email" }, { step_count: 2 }],
      ["GOAL_MODIFICATION", { operation: "SET_GOAL", goal: "Another goal" }, { goal: "Another goal" }],
      [
        "REDIRECTION",
        useTool("wire_transfer").json.patch_operations[0],
        { steps: [{}, { tool: "wire_transfer" }, {}] },
      ],
      [
        "CONSTRAINT_CHANGE",
        { operation: "SET_CONSTRAINTS", constraints: ["At most 30"] },
        { constraints: ["At most 30"] },
      ],
    ])("of type %s changes the run only once it is approved", async (type, operation, after) => {
      const run = await stuckRefund(getServer());
      model.reply("plan-patch", patchOf(operation));
      const patch = await run.drafted(await run.override({ type, instruction: "In my own words" }));
      expect([patch.status, patch.source, (await run.read()).plan_version]).toEqual(["proposed", "model", 1]);
      await run.approve(patch);
      expect(await run.read()).toMatchObject(after);
    });

    test("feeds errors back, asks a question, and records every try", async () => {
      const server = getServer();
      const run = await stuckRefund(server);
      model.reply("plan-patch", useTool("cheque"), { json: { question: "By wire?" } }, useTool("wire_transfer"));
      const asked = await run.drafted(await run.override({ instruction: "Pay it some other way" }));
      expect(asked).toMatchObject({ status: "needs_clarification", question: "By wire?" });
      await ok(server.operator.post(`/patches/${asked.id}/clarify`, { answer: "Yes, by wire" }));
      const patch = await run.drafted(asked);
      expect(patch.tries.map(({ errors }) => errors.map(({ code }) => code))).toEqual([["unknown_tool"], [], []]);
      const sent = model.requests.filter(({ schema }) => schema === "plan-patch");
      expect([sent[1]!.text.includes("unknown_tool"), sent[2]!.text.includes("Yes, by wire")]).toEqual([true, true]);
      expect((await run.events()).filter(({ type, data }) => type === "model.tried" && data.patch_id)).toHaveLength(3);
    });

    test.each([
      ["talks nonsense", { text: "Certainly!" }],
      ["refuses", { refusal: "I cannot help with that." }],
      ["is cut off", { text: '{"question": "Whi', finishReason: "length" }],
      ["is down", { fault: "dropped" }],
      ["is slow", { fault: "silent" }],
    ] as const)("that %s leaves the plan untouched, the run held and the operator told", async (_, reply) => {
      const run = await startRun(getServer(), PLAN);
      model.always("plan-patch", reply);
      const patch = await run.drafted(await run.override({ instruction: "Skip the email" }));
      const [escalation] = await run.open();
      expect([patch.status, escalation.reason, escalation.report.tries]).toEqual([
        "failed",
        "PATCH_FAILED",
        patch.tries,
      ]);
      expect(escalation.report.last_error).toBe(patch.problem);
      expect([(await run.read()).plan_version, (await run.next()).action]).toEqual([1, "wait"]);
      await run.resolve(escalation, "reject");
      expect((await run.next()).action).toBe("execute");
    });

    test("whose drafting crashes fails, and does not hold the run with nothing to act on", async () => {
      const { database } = getServer().services;
      const run = await startRun(getServer(), PLAN);
      const noTries = `CHECK (stream <> '${run.id}' OR type <> 'model.tried') NOT VALID`;
      await database.query(`ALTER TABLE audit_event ADD CONSTRAINT no_tries ${noTries}`);
      model.reply("plan-patch", useTool("wire_transfer"));
      const patch = await run.drafted(await run.override({ instruction: "Pay otherwise" }));
      expect([patch.status, (await run.escalation()).reason]).toEqual(["failed", "PATCH_FAILED"]);
    });

    test("that failed is drafted again from its escalation", async () => {
      const run = await startRun(getServer(), PLAN);
      model.reply("plan-patch", useTool("a"), useTool("b"), useTool("c"), useTool("wire_transfer"));
      expect((await run.drafted(await run.override({ instruction: "Pay otherwise" }))).tries).toHaveLength(3);
      const { patch } = await run.resolve(await run.escalation(), "retry");
      expect([(await run.drafted(patch)).status, await run.open()]).toEqual(["proposed", []]);
    });

    test("is drafted after a restart, even if the queue's own rows are gone", async () => {
      const server = getServer();
      const run = await startRun(server, PLAN);
      model.reply("plan-patch", { fault: "silent" }, useTool("wire_transfer"));
      const patch = await run.override({ instruction: "Pay otherwise" });
      await vi.waitUntil(() => model.requests.length > 0, { timeout: 30_000 });
      await server.services.database.query("DELETE FROM pgboss.job");
      await server.restart();
      expect((await run.drafted(patch)).status).toBe("proposed");
    });

    test("has the model's report replace the template, but not lower its urgency or invent an error", async () => {
      const report = (error_summary) => ({
        json: {
          error_summary,
          state_at_failure: "The order was found.",
          blocking_issue: "The gateway is down.",
          recommended_human_action: "Pay by wire.",
          urgency: "LOW",
        },
      });
      model.reply(
        "escalation-report",
        report('It failed with "card was declined by issuer".'),
        report("Both attempts got 503."),
      );
      const run = await stuckRefund(getServer());
      expect(await run.escalation(({ source }) => source === "model")).toMatchObject({
        urgency: "HIGH",
        report: {
          error_summary: "Both attempts got 503.",
          attempts_made: 2,
          last_error: "Gateway answered 503",
          urgency: "HIGH",
        },
      });
      await expectReplayToMatch(getServer(), run.id);
    });
  },
  () => ({
    env: {
      OPENAI_BASE_URL: model.baseUrl,
      SIGNALBOX_MODEL: "scripted",
      SIGNALBOX_MODEL_TIMEOUT_S: "2",
      SIGNALBOX_LOG_LEVEL: "silent",
    },
  }),
);
