import { expect, onTestFinished, test } from "vitest";
import { ok, startRun } from "../../../test/support/api-kit";
import { startScriptedModel } from "../../../test/support/scripted-model";
import { startTestServer } from "../../../test/support/server";

test("the model's status asks the endpoint nothing, and its test says what is wrong", async () => {
  const model = await startScriptedModel();
  onTestFinished(model.close);
  const env = { OPENAI_BASE_URL: model.baseUrl, SIGNALBOX_MODEL: "small", OPENAI_API_KEY: "the-model-key" };
  const server = await startTestServer({ env });
  onTestFinished(server.stop);
  const { admin, auditor } = server;
  expect(await ok(auditor.get("/model"))).toEqual({
    model: { name: "small", endpoint: new URL(model.baseUrl).origin, has_key: true, timeout_s: 60 },
    last_day: { tries: 0, valid: 0, last_at: null },
  });
  expect(model.requests).toEqual([]);

  const refused = { status: 401, error: { message: "Wrong key: the-model-key" } };
  model.reply("connection-test", { json: { ready: true } }, { text: "Hello!" }, refused);
  expect(await ok(admin.post("/model/test"))).toMatchObject({ ok: true, problem: null });
  expect(await ok(admin.post("/model/test"))).toMatchObject({ ok: false, problem: { code: "model_no_json" } });
  const { body, text } = await admin.post("/model/test");
  expect([body.problem.code, text.includes("the-model-key")]).toEqual(["model_unauthorized", false]);

  const run = await startRun(server, { steps: [{ id: "a", tool: "look" }] });
  await run.drafted(await run.override({ instruction: "Do it more gently" }));
  expect((await ok(auditor.get("/model"))).last_day).toEqual({ tries: 1, valid: 0, last_at: expect.any(String) });

  server.services.settings.model = null;
  expect((await admin.post("/model/test")).body.code).toBe("no_model");
});
