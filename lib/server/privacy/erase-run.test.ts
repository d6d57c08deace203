import { expect, onTestFinished, test, vi } from "vitest";
import { ok, startRun } from "../../../test/support/api-kit";
import { messageKit, QUICK_MESSAGES } from "../../../test/support/message-kit";
import { describeOnAnyDatabase } from "../../../test/support/server";
import { hasPostgres } from "../../../test/support/stores";
import { tablesHolding } from "../../../test/support/tables-holding";
import { verifyExport } from "../../core/audit/verify-export";
import { eraseExpired } from "./erase-run";

const MARKER = "zanzibar";
const DAY_MS = 86_400_000;

describeOnAnyDatabase(
  "erasure",
  (getServer) => {
    const sql = <Row>(text: string, ...params: unknown[]) => getServer().services.database.query<Row>(text, params);
    const ended = async () => {
      const run = await startRun(getServer(), { open: true });
      await ok(getServer().admin.post(`${run.path}/abort`, {}));
      return run;
    };

    const tablesWithMarker = () => tablesHolding(getServer().services.database, MARKER);

    async function expectToVerify() {
      const { auditor } = getServer();
      expect(await ok(auditor.get("/audit/verify"))).toMatchObject({ ok: true });
      const lines = (await auditor.get("/audit/export")).text.split("\n");
      expect(await verifyExport(lines, { partial: false })).toMatchObject({ ok: true });
    }

    test("leaves no copy in any table, a log that verifies, and routes that answer", async () => {
      const server = getServer();
      const { admin, agent, operator } = server;
      const kit = messageKit(server);
      await kit.hook();
      const once = (key: string) => ({ "idempotency-key": key });
      const plan = {
        goal: MARKER,
        external_id: `otlp-${MARKER}-1`,
        labels: { who: MARKER },
        constraints: [MARKER],
        tools: [{ name: "look", effect: "read", description: MARKER }],
        open: true,
      };
      const run = await startRun(server, plan);
      await ok(agent.post("/runs", plan, once("create")));
      await ok(agent.post(`${run.path}/context`, { messages: [MARKER] }));
      const call = (call_id: string) =>
        ok(
          agent.post(
            `${run.path}/calls`,
            { call_id, tool: "look", args: { call_id, password: MARKER } },
            once(call_id),
          ),
        );
      await run.succeed((await call("a")).task, { text: MARKER });
      const { task } = await call("b");
      await ok(agent.post(`${run.path}/questions`, { question: MARKER }));
      const question = await run.escalation();
      await kit.settled();
      const answer = { action: "answer", answer: MARKER, note: MARKER };
      await ok(operator.post(`/incidents/${question.fingerprint}/resolve`, answer, once("bulk")));
      const patch = await run.override({ operations: [{ operation: "GUIDE", text: MARKER }] });
      await ok(admin.post("/policy/try", { approval_rules: [{ name: "All" }] }, once("trial")));
      await ok(admin.post(`${run.path}/reveal`, { step_id: task.step_id }, once("reveal")));
      await sql("UPDATE delivery SET detail = $1", MARKER);
      await sql("INSERT INTO pending_span SELECT agent_id, $1, 's', now(), $1 FROM run", MARKER);
      await server.services.database.transaction(async (tx) => {
        await server.services.jobs.send(tx, "write-report", { id: question.id }, 3600);
        await tx.query("UPDATE pgboss.job SET output = to_jsonb($1::text) WHERE name = 'write-report'", [MARKER]);
      });

      expect((await admin.post(`${run.path}/erase`)).body.code).toBe("run_not_ended");
      await ok(admin.post(`${run.path}/abort`, { note: MARKER }));
      expect(await tablesWithMarker()).toEqual(
        expect.arrayContaining(
          "attempt audit_blob delivery escalation patch pending_span pgboss.job run run_secret step stored_answer".split(
            " ",
          ),
        ),
      );
      expect((await server.reviewer.post(`${run.path}/erase`)).status).toBe(403);
      const { erased } = await ok(admin.post(`${run.path}/erase`));
      expect(erased).toMatchObject({ by: { name: "admin@example.com" }, cause: "request" });
      expect(await tablesWithMarker()).toEqual([]);
      expect(await sql("SELECT id FROM tally")).toEqual([]);
      await expectToVerify();

      const events = await run.events();
      const blobs = events.filter(({ data }) => data.content_hash).length;
      expect(events.at(-1)).toMatchObject({ type: "run.erased", data: { cause: "request", blobs } });
      const statuses = {
        200: [
          ...["", "/changes?since=2", "/context", "/suggestions", "/timeline", "/evidence"].map(
            (end) => run.path + end,
          ),
          ...["/runs", "/escalations", "/patches", "/deliveries", "/insights", "/audit?content=true"],
          ...["/audit/export?format=csv", `/audit?story=${question.id}`],
        ],
        404: [`${run.path}/steps/${task.step_id}`, `/escalations/${question.id}/precedents`, `/patches/${patch.id}`],
        409: [`${run.path}/plan`, `${run.path}/replay`],
      };
      for (const [status, paths] of Object.entries(statuses)) {
        for (const path of paths) expect((await admin.get(path)).status, path).toBe(Number(status));
      }

      // Nothing that comes late brings content back, or starts the work again.
      for (const late of [
        await agent.post(`/attempts/${task.attempt_id}/result`, { ok: true, output: MARKER }),
        await agent.post(`${run.path}/context`, { messages: [MARKER] }),
        await agent.post("/runs", plan, once("create")),
        await admin.post(`${run.path}/check`),
        await admin.post(`${run.path}/hold`, { note: MARKER }),
      ]) {
        expect(late.body.code).toBe("run_erased");
      }
      expect(await ok(agent.post("/runs", plan))).toMatchObject({ id: run.id, erased, steps: [] });
      expect((await run.next()).action).toBe("abort");
      expect((await ok(admin.post(`${run.path}/erase`))).erased).toEqual(erased);
      expect(await run.events()).toEqual(events);
      expect(await tablesWithMarker()).toEqual([]);
    });

    test("with retention at 30 days, takes a run that ended 31 days ago, and none that waits, is held or is newer", async () => {
      const { admin, services } = getServer();
      vi.useFakeTimers({ toFake: ["Date"], now: Date.now() - 31 * DAY_MS });
      onTestFinished(() => void vi.useRealTimers());
      const [old, held] = [await ended(), await ended()];
      const waiting = await startRun(getServer(), { steps: [{ id: "a", tool: "look", requires_approval: true }] });
      vi.setSystemTime(Date.now() + 2 * DAY_MS);
      const newer = await ended();
      vi.useRealTimers();
      await ok(admin.post(`${held.path}/hold`, { note: "Case 12" }));
      expect((await admin.post(`${held.path}/erase`)).body.code).toBe("legal_hold");

      async function keptBySweep() {
        await eraseExpired(services, new AbortController().signal);
        const streams = (await sql<{ stream: string }>("SELECT stream FROM audit_blob")).map(({ stream }) => stream);
        return [old, held, waiting, newer].map(({ id }) => streams.includes(id));
      }
      expect(await keptBySweep()).toEqual([true, true, true, true]);
      await ok(admin.put("/policy", { privacy: { retention_days: 30 } }));
      expect(await keptBySweep()).toEqual([false, true, true, true]);
      expect((await old.read()).erased).toMatchObject({ by: { type: "system" }, cause: "retention" });
      await ok(admin.post(`${held.path}/hold/lift`, {}));
      expect(await keptBySweep()).toEqual([false, false, true, true]);
      const types = (await held.events()).slice(-3).map(({ type }) => type);
      expect(types).toEqual(["run.hold_placed", "run.hold_lifted", "run.erased"]);
      await expectToVerify();
    });

    test("is the only way to delete a blob", async () => {
      const run = await ended();
      for (const stream of [run.id, "system"]) {
        await expect(sql("SELECT erase_blobs($1)", stream)).rejects.toThrow("append-only");
      }
    });

    test.runIf(hasPostgres)("needs no right to delete blobs", async () => {
      const run = await ended();
      const trial = getServer().services.database.transaction(async (tx) => {
        await tx.query(
          `INSERT INTO audit_event (stream, seq, at, actor_type, actor_id, actor_name, actor_role, type, data, hash)
           VALUES ($1, 99, now(), '', '', '', '', 'run.erased', '{}', '')`,
          [run.id],
        );
        await tx.query("SET LOCAL ROLE pg_read_all_data");
        throw new Error(JSON.stringify(await tx.query("SELECT erase_blobs($1) AS blobs", [run.id])));
      });
      await expect(trial).rejects.toThrow('[{"blobs":2}]');
    });
  },
  { env: QUICK_MESSAGES },
);
