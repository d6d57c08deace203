import { randomUUID } from "node:crypto";
import PgBoss from "pg-boss";
import pg from "pg";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { ok, startRun } from "../../../test/support/api-kit";
import { messageKit, QUICK_MESSAGES } from "../../../test/support/message-kit";
import { startTestServer, type TestServer } from "../../../test/support/server";
import { createStore, hasPostgres, type TestStore } from "../../../test/support/stores";
import { NAMES_IN_EVENT } from "../audit/filters";
import { openServices } from "../services";
import { readSettings } from "../settings";
import { setUpDatabase } from "./set-up";

async function sql(url: string, text: string) {
  const client = new pg.Client(url);
  await client.connect();
  return client.query(text).finally(() => client.end());
}

describe.skipIf(!hasPostgres)("a serving role that owns nothing", () => {
  const password = randomUUID();
  const [owner, serving] = ["owner", "Serving"].map((name) => `${name}-${randomUUID()}`) as [string, string];
  let store: TestStore;
  let server: TestServer;
  let beforeSetUp: unknown;
  const urlOf = (username: string) => Object.assign(new URL(store.env.DATABASE_URL), { username, password }).href;
  const asSuperuser = (text: string) => sql(store.env.DATABASE_URL, text);
  const open = () => openServices(readSettings({ ...store.env, DATABASE_URL: urlOf(serving) }));

  beforeAll(async () => {
    store = await createStore("postgres");
    await asSuperuser(`
      CREATE ROLE "${owner}" LOGIN PASSWORD '${password}';
      CREATE ROLE "${serving}" LOGIN PASSWORD '${password}';
      ALTER DATABASE ${new URL(store.env.DATABASE_URL).pathname.slice(1)} OWNER TO "${owner}";
      REVOKE CREATE ON SCHEMA public FROM PUBLIC;
      GRANT CREATE ON SCHEMA public TO "${owner}"`);
    beforeSetUp = await open().catch(String);
    await setUpDatabase(urlOf(owner), serving, true);
    server = await startTestServer({ env: { ...QUICK_MESSAGES, DATABASE_URL: urlOf(serving) } });
    return async () => {
      await server.stop();
      await store.remove();
      await sql(process.env.TEST_DATABASE_URL!, `DROP ROLE "${owner}", "${serving}"`);
    };
  });

  test("runs a plan, sends a message, seals, and erases", async () => {
    const { admin, auditor, reviewer, services } = server;
    expect(await services.database.query("SELECT current_user::text AS name")).toEqual([{ name: serving }]);
    const kit = messageKit(server);
    const hook = await kit.hook();
    const run = await startRun(server, { steps: [{ id: "act", tool: "look", requires_approval: true }] });
    await kit.settled();
    expect(hook.posts).toHaveLength(1);
    const { id, digest } = await run.escalation();
    await ok(reviewer.post(`/escalations/${id}/resolve`, { action: "approve", digest }));
    await run.succeed(await run.take(), { found: true });

    const blobs = () => services.database.query("SELECT hash FROM audit_blob WHERE stream = $1", [run.id]);
    expect(await blobs()).not.toEqual([]);
    await ok(admin.post(`${run.path}/erase`, {}));
    expect(await blobs()).toEqual([]);
    const checkpoint = (await auditor.get("/audit/checkpoint")).text;
    expect(await ok(auditor.get(`/audit/verify?${new URLSearchParams({ checkpoint })}`))).toMatchObject({
      ok: true,
      unsealed: 0,
    });
  });

  test("searches the history's text by the indexes that the owner made", async () => {
    const run = await startRun(server, { goal: "Reach Zanzibar", open: true });
    expect((await ok(server.auditor.get("/audit?q=anzib"))).data).toMatchObject([{ stream: run.id }]);
    const plans = await server.services.database.transaction(async (tx) => {
      await tx.query("SELECT set_config('enable_seqscan', 'off', true)");
      return tx.query(`EXPLAIN SELECT 1 FROM audit_event AS event WHERE ${NAMES_IN_EVENT} ILIKE '%anzib%'`);
    });
    expect(JSON.stringify(plans)).toContain("audit_event_text");
  });

  test("may do the job queue's upkeep", async () => {
    const boss = await new PgBoss({ connectionString: urlOf(serving), schedule: false }).start();
    onTestFinished(() => boss.stop({ graceful: false }));
    await expect(boss.maintain()).resolves.toBeDefined();
  });

  test("cannot change or drop the log, or what guards it", async () => {
    const attempts = [
      ...["audit_event", "audit_blob", "log_leaf", "log_node"].flatMap((table) => [
        `UPDATE ${table} SET hash = ''`,
        `DELETE FROM ${table}`,
        `TRUNCATE ${table}`,
        `DROP TABLE ${table}`,
        `ALTER TABLE ${table} DISABLE TRIGGER append_only`,
        `DROP TRIGGER append_only ON ${table}`,
      ]),
      "DROP TRIGGER await_sealing ON audit_event",
      "DROP FUNCTION refuse_change CASCADE",
      "DROP SCHEMA public CASCADE",
      "DELETE FROM log_head",
      "DELETE FROM migration",
    ];
    const { direct } = server.services.database;
    for (const attempt of attempts)
      await expect(direct.query(attempt), attempt).rejects.toHaveProperty("code", "42501");
    await asSuperuser("INSERT INTO audit_blob VALUES ('run_kept', 'hash', 'salt', '{}')");
    await expect(direct.query("SELECT erase_blobs('run_kept')")).rejects.toThrow("append-only");
  });

  test("is told what to run when the database is behind", async () => {
    const wayOut = "Run `signalbox migrate --grant ROLE`";
    expect(beforeSetUp).toContain(wayOut);

    await asSuperuser("DELETE FROM migration WHERE name = '0006_sealing'");
    await expect(open()).rejects.toThrow(new RegExp(`^Migrations are pending \\(0006_sealing\\).*${wayOut}`));
    await asSuperuser("INSERT INTO migration VALUES ('0006_sealing')");

    await sql(urlOf(owner), "CREATE TABLE newer (id int)");
    await expect(open()).rejects.toThrow(`This role has no rights on newer. ${wayOut}`);
    expect(await setUpDatabase(urlOf(owner), serving)).toEqual([]);
    expect(await server.services.database.query("SELECT id FROM newer")).toEqual([]);

    await expect(server.services.jobs.work("newer", { concurrency: 1 }, async () => {})).rejects.toThrow(wayOut);
  });

  test("is granted only by the owner, and only if it has no other power over the log", async () => {
    await expect(setUpDatabase(urlOf(owner), "nobody")).rejects.toThrow('There is no role "nobody"');
    await expect(setUpDatabase(urlOf(serving), serving)).rejects.toThrow("Only the owner");
    await expect(setUpDatabase(urlOf(owner), owner)).rejects.toThrow("owns the tables");
    await asSuperuser("GRANT TRIGGER ON log_leaf TO PUBLIC");
    await expect(setUpDatabase(urlOf(owner), serving)).rejects.toThrow("may change log_leaf");
  });
});
