import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { ok, startRun } from "../../../test/support/api-kit";
import { messageKit, QUICK_MESSAGES } from "../../../test/support/message-kit";
import { startScriptedModel, type ScriptedModel } from "../../../test/support/scripted-model";
import { describeOnAnyDatabase } from "../../../test/support/server";
import { auditQuery } from "../../contract/audit";
import { verifyExport } from "../../core/audit/verify-export";
import { maskedLog } from "./masked-log";
import { searchHistory } from "./search-history";

const ARGS = { api_key: "test-secret-123", phrase: "by-schema-456", ssn: "by-policy-789", city: "Lisbon" };
const SECRETS = /test-secret|by-schema|by-policy|by-output/;
const MASKED = { api_key: "[masked]", phrase: "[masked]", ssn: "[masked]", city: "Lisbon" };
const TOOLS = [
  { name: "login", input_schema: { properties: { phrase: { writeOnly: true } } } },
  { name: "open", effect: "read", output_schema: { properties: { ticket: { format: "password" } } } },
];

let model: ScriptedModel;
beforeAll(async () => void (model = await startScriptedModel()));
afterAll(() => model.close());

describeOnAnyDatabase(
  "secrets",
  (getServer) => {
    beforeAll(() => ok(getServer().admin.put("/policy", { privacy: { masked_fields: ["ssn"] } })));
    const gated = () =>
      startRun(getServer(), { tools: TOOLS, steps: [{ id: "a", tool: "login", args: ARGS, requires_approval: true }] });

    test("reach the agent and the next step, and no person, prompt, search or event", async () => {
      const { admin, services } = getServer();
      const args = { ...ARGS, entry: { $from: "a", path: "/ticket" } };
      const steps = [
        { id: "a", tool: "open" },
        { id: "b", tool: "login", args, requires_approval: true },
      ];
      const run = await startRun(getServer(), { tools: TOOLS, steps });
      await run.succeed(await run.take(), { ticket: "by-output-000" });
      const gate = await run.escalation();
      expect(gate.call.args).toEqual({ ...MASKED, entry: "[masked]" });
      await run.resolve(gate, "approve");
      const task = await run.take();
      expect(task.args).toEqual({ ...ARGS, entry: "by-output-000" });
      await run.fail(task, { kind: "auth", message: `Refused ${Object.values(task.args).join(" ")}` });
      const failure = await run.escalation();
      expect(failure.report.last_error).toBe("Refused [masked] [masked] [masked] Lisbon [masked]");
      const patch = await run.drafted(await run.override({ instruction: "Try Porto", step_id: "b" }));
      await vi.waitUntil(() => model.requests.some(({ schema }) => schema === "escalation-report"), 20_000);
      for (const { text } of model.requests) expect(text).not.toMatch(SECRETS);
      expect(model.requests.filter(({ text }) => text.includes("Lisbon")).length).toBeGreaterThan(1);

      const events = await run.events();
      expect(JSON.stringify(events)).not.toMatch(SECRETS);
      const own = ["", "/changes", "/plan", "/steps/b", "/replay", "/replay/steps/b", "/evidence"];
      for (const path of [
        ...own.map((end) => run.path + end),
        ...["/escalations", `/escalations/${failure.id}`, "/incidents", `/incidents/${failure.fingerprint}`],
        ...[
          "/audit?content=true",
          "/audit/export?format=csv",
          "/insights",
          `/audit/blobs/${run.id}/${events[0].data.content_hash}`,
        ],
      ]) {
        const { text } = await admin.get(path);
        expect(text, path).toContain("Lisbon");
        expect(text, path).not.toMatch(SECRETS);
      }
      expect((await admin.get(`/patches/${patch.id}`)).text).not.toMatch(SECRETS);
      const trial = await ok(admin.post("/policy/try", { approval_rules: [{ name: "All", tools: ["login"] }] }));
      expect(trial.examples[0].args).toMatchObject(MASKED);

      const history = (query: object) => searchHistory(services.database, auditQuery.parse(query));
      for (const q of ["test-s", "by-sch", "by-pol", "by-out"]) {
        expect((await ok(admin.get(`/escalations?q=${q}`))).data).toEqual([]);
        expect(await ok(admin.get(`/audit?q=${q}&limit=1`))).toEqual({ data: [], next_cursor: null });
      }
      expect((await ok(admin.get("/escalations?q=Lisbon"))).data).not.toEqual([]);
      const first = await history({ q: "lisbon", limit: 2 });
      const second = await history({ q: "lisbon", limit: 1, cursor: first.next_cursor });
      expect([...first.data, ...second.data]).toEqual((await history({ q: "lisbon", limit: 3 })).data);

      const exported = (await admin.get(`/audit/export?run_id=${run.id}`)).text;
      expect(exported).toContain("test-secret-123");
      expect(await verifyExport(exported.split("\n"), { partial: false })).toMatchObject({ ok: true });
    });

    test("that are a tool's whole output are masked in its blob, however short", async () => {
      const tools = [{ name: "code", effect: "read", output_schema: { writeOnly: true } }];
      const run = await startRun(getServer(), { tools, steps: [{ id: "a", tool: "code" }] });
      await run.succeed(await run.take(), { digits: 4711 });
      const { data } = (await run.events()).find(({ type }) => type === "attempt.succeeded");
      const { content } = await ok(getServer().operator.get(`/audit/blobs/${run.id}/${data.content_hash}`));
      expect(content.output).toEqual({ digits: "[masked]" });
    });

    test("stay out of a notification", async () => {
      const kit = messageKit(getServer());
      const hook = await kit.hook("slack");
      await gated();
      await kit.settled();
      expect(hook.posts[0]!.body).toContain("Lisbon");
      expect(hook.posts[0]!.body).not.toMatch(SECRETS);
    });

    test("survive an edit of another argument, and a mask never reaches a tool", async () => {
      const run = await gated();
      const [step] = (await run.read()).steps;
      const edit = (args: object) => ({
        operations: [{ operation: "MODIFY", target_step_id: "a", new_step_definition: { ...step, args } }],
      });
      const moved = { type: "REDIRECTION", ...edit({ ...step.args, city: "[masked]" }) };
      expect((await getServer().operator.post(`${run.path}/overrides`, moved)).body).toMatchObject({
        code: "masked_value",
        errors: [{ path: "/operations/0/new_step_definition/args/city" }],
      });
      await run.approve(await run.override(edit({ ...step.args, city: "Porto", ssn: "typed-anew" })));
      for (const gate of await run.open()) await run.resolve(gate, "approve");
      expect((await run.take()).args).toEqual({ ...ARGS, city: "Porto", ssn: "typed-anew" });
    });

    test("are not overwritten by a mask that is copied into a command", async () => {
      const { operator, services } = getServer();
      const run = await gated();
      const { model: configured } = services.settings;
      services.settings.model = null;
      onTestFinished(() => void (services.settings.model = configured));
      const override = { type: "REDIRECTION", instruction: "set ssn to [masked] in a" };
      expect((await operator.post(`${run.path}/overrides`, override)).body.code).toBe("masked_value");
    });

    test("are revealed to a person who decides, on the record", async () => {
      const { auditor, reviewer } = getServer();
      const run = await gated();
      const item = { escalation_id: (await run.escalation()).id };
      expect((await auditor.post(`${run.path}/reveal`, item)).status).toBe(403);
      expect((await reviewer.post(`${run.path}/reveal`, {})).status).toBe(422);
      expect((await ok(reviewer.post(`${run.path}/reveal`, item))).secrets).toEqual(
        ["api_key", "phrase", "ssn"].map((name) => ({ path: `/call/args/${name}`, value: ARGS[name] })),
      );
      expect((await run.events()).at(-1)).toMatchObject({
        type: "secret.revealed",
        actor: { role: "reviewer" },
        data: { ...item, count: 3 },
      });
    });

    test("a CSV cell is cut to what a spreadsheet holds, and says so", async () => {
      const run = await startRun(getServer(), { goal: "😀".repeat(20_000), open: true });
      const { text } = await getServer().auditor.get(`/audit/export?format=csv&run_id=${run.id}`);
      const cell = text.slice(text.indexOf('{""goal'), text.lastIndexOf('"')).replaceAll('""', '"');
      expect(cell.length).toBeLessThanOrEqual(32_767);
      expect(cell).toMatch(/😀… \[cut: the JSON Lines export has the whole\]$/u);
    });
  },
  () => ({ env: { ...QUICK_MESSAGES, OPENAI_BASE_URL: model.baseUrl, SIGNALBOX_MODEL: "scripted" } }),
);

test("an error goes to the log without its secrets, in whatever way it is logged", () => {
  const error = Object.assign(new Error('Bad row {"api_key":"test-secret-123"}'), { detail: "test-secret-123" });
  const lines: string[] = [];
  const log = maskedLog("info", { write: (line) => void lines.push(line) });
  log.warn(error);
  log.child({ request_id: "r" }).error({ err: error }, "It failed");
  log.warn(`It failed: ${String(error)}`);
  expect(lines.map((line) => line.includes("Bad row") && line.includes("[masked]"))).toEqual([true, true, true]);
  expect(lines.join()).not.toMatch(SECRETS);
});
