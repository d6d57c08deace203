import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { storeLongRun } from "../../../bench/long-run";
import { ok, startRun } from "../../../test/support/api-kit";
import { messageKit, QUICK_MESSAGES } from "../../../test/support/message-kit";
import { startScriptedModel, type ScriptedModel } from "../../../test/support/scripted-model";
import { describeOnAnyDatabase } from "../../../test/support/server";
import { hasPostgres } from "../../../test/support/stores";
import { tablesHolding } from "../../../test/support/tables-holding";
import { SYSTEM } from "../../core/actor";
import { verifyStore } from "../audit/verify-store";
import type { Sql } from "../database/database";
import { ADMINS, route } from "../http/route";
import { forgetErasedReplays } from "../replay/run-at";
import { eraseOnRequest } from "./erase-run";
import { erasedAmong } from "./erased-runs";

const MARKER = "timbuktu";

let model: ScriptedModel;
beforeAll(async () => void (model = await startScriptedModel()));
afterAll(() => model.close());

/** Like a bulk decision or a trial of policy, it answers about runs and holds none of their locks. */
const overtaken = route({
  method: "POST",
  path: "/overtaken",
  summary: "Answer with what was read just before an erasure",
  roles: ADMINS,
  body: z.object({ id: z.string() }),
  response: z.object({ about: z.string(), goal: z.string() }),
  async handle({ body, context }) {
    await eraseOnRequest({ ...context, commitDirect: context.database.direct.transaction }, body.id);
    return { about: body.id, goal: MARKER };
  },
});

describeOnAnyDatabase(
  "an erasure that overtakes",
  (getServer) => {
    const expectNoCopy = async () => expect(await tablesHolding(getServer().services.database, MARKER)).toEqual([]);
    const erase = async ({ path }: { path: string }) => {
      await getServer().admin.post(`${path}/abort`, {});
      await ok(getServer().admin.post(`${path}/erase`));
    };
    const ended = async () => {
      const run = await startRun(getServer(), { goal: MARKER, open: true });
      await ok(getServer().admin.post(`${run.path}/abort`, {}));
      return run;
    };

    test("a model's reply leaves no copy", async () => {
      const { database } = getServer().services;
      const run = await startRun(getServer(), { goal: MARKER, steps: [{ id: "a", tool: "look" }] });
      const erased = new Promise((resolve) =>
        model.reply("escalation-report", async () => (resolve(await erase(run)), { text: MARKER })),
      );
      model.always("escalation-report", { text: MARKER });
      await run.fail(await run.take(), { kind: "auth" });
      await erased;
      // The second try follows the record of the first.
      await vi.waitUntil(() => model.requests.length > 1, 20_000);
      expect((await run.events()).at(-1).type).toBe("run.erased");
      expect(await database.query("SELECT id FROM pgboss.job")).toEqual([]);
      await expectNoCopy();
    });

    test("a receiver's answer that quotes the message leaves no copy", async () => {
      const kit = messageKit(getServer());
      const receiver = createServer(async (_request, response) => {
        await erase(await run);
        response.writeHead(400).end(`Refused ${MARKER}`);
      });
      await once(receiver.listen(0, "127.0.0.1"), "listening");
      onTestFinished(() => receiver.close().closeAllConnections());
      await kit.channel({ kind: "slack", url: `http://127.0.0.1:${(receiver.address() as AddressInfo).port}/` });
      const run = kit.gated({}, { goal: MARKER });
      await run;
      await kit.settled();
      expect(await kit.deliveries()).toMatchObject([{ status: "dead" }]);
      await expectNoCopy();
    });

    test("an answer that is stored under its key leaves no copy", async () => {
      const { id } = await ended();
      const send = () => getServer().admin.post("/overtaken", { id }, { "idempotency-key": "late" });
      await ok(send());
      await expectNoCopy();
      expect((await send()).body.code).toBe("run_erased");
    });

    test.each(["the whole log", "one run"])("a verification of %s raises no false alarm", async (scope) => {
      const { services } = getServer();
      const run = await ended();
      let erasing: Promise<void> | undefined;
      const interrupted =
        (db: Sql): Sql["query"] =>
        async (sql, params) => {
          const rows = await db.query<never>(sql, params);
          if (sql.includes("max(position)")) await (erasing ??= erase(run));
          return rows;
        };
      const { database } = services;
      const direct = { ...database.direct, query: interrupted(database.direct) };
      const context = { ...services, database: { ...database, direct, query: interrupted(database) } };
      const found = await verifyStore(
        { ...context, signal: new AbortController().signal },
        scope === "one run" ? run.id : undefined,
      );
      expect(erasing).toBeDefined();
      expect(found.first_fault).toBeNull();
    });

    test("a replay leaves nothing of it in memory", async () => {
      const { services, auditor, admin } = getServer();
      const id = await storeLongRun(services, 1, 250);
      await ok(auditor.get(`/runs/${id}/replay`));
      expect(await forgetErasedReplays(services.database)).toEqual([]);
      await services.database.transaction(async (tx) => {
        await eraseOnRequest({ ...services, actor: SYSTEM, commitDirect: (work) => work(tx) } as never, id);
        expect(await forgetErasedReplays(tx)).toEqual([id]);
      });
      expect(await forgetErasedReplays(services.database)).toEqual([]);
      expect((await admin.get(`/runs/${id}/replay`)).body.code).toBe("run_erased");
    });

    test.runIf(hasPostgres)("a late write holds it up, and is then seen by it", async () => {
      const { services } = getServer();
      const { database } = services;
      const { id } = await ended();
      let asked;
      await database.direct.transaction(async (tx) => {
        await eraseOnRequest({ ...services, actor: SYSTEM, commitDirect: (work) => work(tx) } as never, id);
        asked = erasedAmong(database.direct, [id]);
        const waiting =
          "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'";
        await vi.waitUntil(async () => (await database.query(waiting)).length > 0, { timeout: 20_000, interval: 10 });
      });
      expect(await asked).toEqual([id]);
    });
  },
  () => ({
    env: { ...QUICK_MESSAGES, OPENAI_BASE_URL: model.baseUrl, SIGNALBOX_MODEL: "scripted" },
    routes: [overtaken],
  }),
);
