import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { expectReplayToMatch, ok, startRun } from "../../test/support/api-kit";
import { startScriptedModel, type ScriptedModel } from "../../test/support/scripted-model";
import { describeOnAnyDatabase } from "../../test/support/server";

const planWith = (more = {}) => ({
  steps: [
    { id: "export", tool: "look", ...more },
    { id: "load", tool: "save", args: { rows: { $from: "export" } } },
  ],
});
const NORTH = [{ region: "north", sales: 12 }];

describeOnAnyDatabase("the gate with no model", (getServer) => {
  test("holds an empty export until a person provides the rows", async () => {
    const server = getServer();
    const run = await startRun(server, planWith());
    expect(await run.succeed(await run.take(), [])).toMatchObject({ step_status: "held" });
    expect((await run.next()).action).toBe("wait");
    await run.resolve(await run.escalation(), "provide_output", { output: NORTH });
    expect((await run.take()).args).toEqual({ rows: NORTH });
    await expectReplayToMatch(server, run.id);
  });

  test("goes by the failure modes that an admin turns off and adds, from then on", async () => {
    const server = getServer();
    const statusOf = async (output) => {
      const run = await startRun(server, planWith());
      return (await run.succeed(await run.take(), output)).step_status;
    };
    const earlier = await startRun(server, planWith());
    await earlier.succeed(await earlier.take(), NORTH);
    const added = [{ id: "one_region", description: "Only the north", match: { contains: "north" } }];
    const policy = await ok(
      server.admin.put("/policy", { checks: { added, disabled: [{ mode: "empty_result", tool: "look" }] } }),
    );
    expect([policy.two_person_rule, await statusOf([]), await statusOf(NORTH)]).toEqual([true, "succeeded", "held"]);

    const report = await ok(server.operator.post(`${earlier.path}/check`));
    expect(report).toMatchObject({
      source: "rules",
      cascading_failures: [{ root_step_id: "export", affected_steps: ["load"] }],
    });
    expect(await earlier.open()).toMatchObject([{ reason: "PARTIAL_FAILURE", step_id: "export" }]);
    await expectReplayToMatch(server, earlier.id);

    const refused = await server.admin.put("/policy", { checks: { disabled: [{ mode: "nonsense" }] } });
    expect([refused.status, refused.body.errors[0].path]).toEqual([422, "/checks/disabled/0"]);
    expect(await ok(server.admin.put("/policy", { two_person_rule: false }))).toMatchObject({ checks: policy.checks });
  });
});

let model: ScriptedModel;
beforeAll(async () => void (model = await startScriptedModel()));
afterAll(() => model.close());

const judged = (status, quote?: string) => ({
  json: {
    summary: "A summary.",
    steps: [
      {
        step_id: "export",
        status,
        evidence: quote ? [{ path: "/0/region", quote, note: "The only region" }] : [],
        recoverable: true,
        recommended_action: status === "success" ? "continue" : "retry",
      },
    ],
  },
});

describeOnAnyDatabase(
  "the gate with a model",
  (getServer) => {
    async function exported(...replies) {
      model.requests.length = 0;
      model.reply("output-check", ...replies);
      const run = await startRun(getServer(), planWith({ success_criteria: "Has every region" }));
      expect((await run.succeed(await run.take(), NORTH)).step_status).toBe("checking");
      return run;
    }

    test("lets an output through once its criteria are judged, also after a restart that lost the queue's rows", async () => {
      const server = getServer();
      const run = await exported({ fault: "silent" }, judged("success"));
      await vi.waitUntil(() => model.requests.length > 0, { timeout: 30_000 });
      expect((await run.next()).action).toBe("wait");
      await server.services.database.query("DELETE FROM pgboss.job");
      await server.restart();
      expect((await run.next({ wait_s: 40 })).tasks[0].step_id).toBe("load");
      expect((await run.read()).steps[0].verdict).toMatchObject({ success_criteria: "judged", source: "model" });
    });

    test.each([
      ["failure", [judged("failure", "north")]],
      ["unknown", [judged("failure", "south"), { text: "Hm" }]],
    ])("holds an output whose verdict is %s", async (status, replies) => {
      const run = await exported(...replies);
      expect((await run.escalation()).report.steps).toMatchObject([{ status, downstream_impact: ["load"] }]);
      await expectReplayToMatch(getServer(), run.id);
    });

    test("is not asked about a step with no criteria, until a person asks for the whole run", async () => {
      model.requests.length = 0;
      const run = await startRun(getServer(), planWith());
      await run.succeed(await run.take(), NORTH);
      expect(model.requests).toEqual([]);
      model.reply("output-check", judged("failure", "north"));
      expect(await ok(getServer().operator.post(`${run.path}/check`))).toMatchObject({
        source: "model",
        requires_human_review: true,
      });
      expect((await run.events()).filter(({ type }) => type === "model.tried")).toHaveLength(1);
    });
  },
  () => ({ env: { OPENAI_BASE_URL: model.baseUrl, SIGNALBOX_MODEL: "scripted" } }),
);
