import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { expectReplayToMatch, ok, startRun } from "../../test/support/api-kit";
import { startScriptedModel, type ScriptedModel } from "../../test/support/scripted-model";
import { describeOnAnyDatabase } from "../../test/support/server";

const PLAN = {
  steps: [
    { id: "source", branches: ["api", "web"] },
    { id: "fetch", tool: "look", branch: "api" },
    { id: "scrape", tool: "look", branch: "web" },
  ],
};
const gone = (message = "410 Gone") => ({ message, retryable: false });

describeOnAnyDatabase("a dead end with no model", (getServer) => {
  test("that the agent reports is backed out of at once, with the lesson as guidance", async () => {
    const server = getServer();
    const run = await startRun(server, PLAN);
    const recovery = await ok(
      server.agent.post(`${run.path}/dead-end`, { step_id: "fetch", reason: "No such record" }),
    );
    expect(recovery).toMatchObject({
      status: "applied",
      source: "rules",
      dead_end_branch_id: "api",
      alternative_branch_id: "web",
    });
    const { tasks, guidance } = await run.next();
    expect([tasks[0].step_id, guidance[0].text]).toEqual(["scrape", expect.stringContaining("No such record")]);
    await run.succeed(tasks[0]);
    expect(await run.read()).toMatchObject({
      status: "succeeded",
      step_count: 2,
      finished_step_count: 2,
      backtracks: [{ outcome: "succeeded" }],
    });
    await expectReplayToMatch(server, run.id);
  });

  test("is an outage, and goes to a person, once its cause is open in five other runs", async () => {
    const failOnce = async (plan, order) => {
      const run = await startRun(getServer(), plan);
      await run.fail(await run.take(), gone(`Region is down for order ${order}`));
      return (await run.open()).map(({ reason }) => reason);
    };
    const flat = { steps: [{ id: "a", tool: "look" }] };
    for (let order = 1; order <= 4; order++) await failOnce(flat, order);
    expect(await failOnce(PLAN, 5)).toEqual([]);
    await failOnce(flat, 6);
    expect(await failOnce(PLAN, 7)).toEqual(["NON_RETRYABLE_ERROR"]);
  });
});

let model: ScriptedModel;
beforeAll(async () => void (model = await startScriptedModel()));
afterAll(() => model.close());

const toWeb = (confidence) => ({
  json: {
    lessons_from_dead_end: "The API is gone",
    way_on: { take: "untried_branch", branch: "web" },
    rationale: "Scrape it",
    confidence,
  },
});

describeOnAnyDatabase(
  "a dead end with a model",
  (getServer) => {
    async function stuck(...replies) {
      model.requests.length = 0;
      model.reply("dead-end", ...replies);
      const run = await startRun(getServer(), PLAN);
      await run.fail(await run.take(), gone());
      return run;
    }

    test("is backed out of while the agent waits, also after a restart that lost the queue's rows", async () => {
      const server = getServer();
      const run = await stuck({ fault: "silent" }, toWeb("high"));
      await vi.waitUntil(() => model.requests.length > 0, { timeout: 30_000 });
      await server.services.database.query("DELETE FROM pgboss.job");
      await server.restart();
      expect((await run.next({ wait_s: 40 })).tasks[0].step_id).toBe("scrape");
      expect((await run.read()).backtracks).toMatchObject([
        { source: "model", lessons_from_dead_end: "The API is gone", tries: [{}] },
      ]);
      await expectReplayToMatch(server, run.id);
    });

    test("that is unsure waits for a person, and the agent can wait for that", async () => {
      const run = await stuck(toWeb("low"));
      const escalation = await run.escalation();
      const waiting = ok(getServer().agent.get(`/backtracks/${(await run.read()).backtracks[0].id}?wait_s=40`));
      expect((await run.resolve(escalation, "approve")).patch.status).toBe("applied");
      expect((await waiting).status).toBe("applied");
    });

    test("that talks nonsense twice gives a person the replies", async () => {
      const run = await stuck({ text: "Hm" }, { text: "Well" });
      expect(await run.escalation()).toMatchObject({
        reason: "DEAD_END",
        report: { tries: [{ reply: "Hm" }, { reply: "Well" }] },
      });
    });
  },
  () => ({ env: { OPENAI_BASE_URL: model.baseUrl, SIGNALBOX_MODEL: "scripted" } }),
);
