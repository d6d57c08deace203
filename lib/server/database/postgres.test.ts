import { describe, expect, onTestFinished, test, vi } from "vitest";
import { createClient } from "../../../test/support/client";
import { startRelay } from "../../../test/support/relay";
import { startTestServer } from "../../../test/support/server";
import { createStore, hasPostgres } from "../../../test/support/stores";
import { closeServices, openServices } from "../services";
import { readSettings } from "../settings";
import { isConnectionLost } from "./failures";

const METRICS_TOKEN = "a-token-for-metrics";
const SLOWLY = { timeout: 30_000 };

async function twoReplicas() {
  const store = await createStore("postgres");
  const relay = await startRelay(store.env.DATABASE_URL);
  const direct = await openServices(readSettings(store.env));
  const server = await startTestServer({
    env: { DATABASE_URL: relay.url, SIGNALBOX_LOG_LEVEL: "silent", SIGNALBOX_METRICS_TOKEN: METRICS_TOKEN },
  });
  onTestFinished(async () => {
    await Promise.all([server.stop(), closeServices(direct)]);
    relay.cut();
    await store.remove();
  });
  return { relay, direct, server };
}

describe.skipIf(!hasPostgres)("on PostgreSQL", () => {
  test("a lost database is a 503, and all works again once it is back", async () => {
    const { relay, server } = await twoReplicas();
    const link = (await server.admin.post("/users", { email: "a@example.com", role: "operator" })).body.sign_in_link;
    const signedIn = await server.anonymous.post("/api/auth/sign-in/link", { token: link.split("=")[1] });
    const cookie = signedIn.headers.getSetCookie()[0]!.split(";")[0]!;
    const callAll = () =>
      Promise.all([
        server.anonymous.get("/health"),
        server.admin.post("/agents", { name: "a" }),
        createClient(server.url).get("/me", undefined, { cookie }),
      ]);

    const cutOff = server.services.database.transaction(async (tx) => {
      await tx.query("INSERT INTO agent (id, name) VALUES ('half', 'half')");
      relay.cut();
      await tx.query("SELECT 1");
    });
    await expect(cutOff).rejects.toSatisfy(isConnectionLost);
    expect((await callAll()).map(({ status, body }) => [status, body.code])).toEqual(
      Array(3).fill([503, "database_unavailable"]),
    );

    expect((await server.anonymous.get("/health/live")).status).toBe(200);
    const metrics = await fetch(`${server.url}/metrics`, { headers: { authorization: `Bearer ${METRICS_TOKEN}` } });
    expect(await metrics.text()).toMatch(/^process_cpu_seconds_total .*^signalbox_database_up 0$/ms);

    await relay.mend();
    expect((await callAll()).map(({ status }) => status)).toEqual([200, 201, 200]);
    expect((await server.admin.get("/agents")).text).not.toContain("half");
  });

  test("another replica hears each change once, also after its connection was lost", async () => {
    const { relay, direct, server } = await twoReplicas();
    const heard: (string | null)[] = [];
    const heardBySender: (string | null)[] = [];
    server.services.changes.subscribe((runId) => heard.push(runId));
    direct.changes.subscribe((runId) => heardBySender.push(runId));
    const runIds = Array.from({ length: 500 }, () => crypto.randomUUID());
    runIds.forEach((runId) => direct.changes.announce(runId));
    await vi.waitFor(() => expect(heard).toEqual(runIds), SLOWLY);

    relay.cut();
    await new Promise((resolve) => setTimeout(resolve, 1200));
    await relay.mend();
    await vi.waitFor(() => expect(heard.at(-1)).toBeNull(), SLOWLY);
    direct.changes.announce("later");
    await vi.waitFor(() => expect(heard.slice(500)).toEqual([null, "later"]), SLOWLY);
    expect(heardBySender).toEqual([...runIds, "later"]);
  });

  test("times are right in a database whose time zone is not UTC", async () => {
    const { direct, server } = await twoReplicas();
    const name = new URL(direct.settings.databaseUrl!).pathname.slice(1);
    await direct.database.query(`ALTER DATABASE ${name} SET timezone = 'Asia/Kathmandu'`);
    await server.restart();
    const at = new Date("2026-03-04T05:06:07.089Z");
    const { database } = server.services;
    await database.prisma.agent.create({ data: { id: "a", name: "a", createdAt: at } });
    expect(
      await database.query(
        "SELECT created_at, extract(epoch FROM created_at)::float8 AS epoch FROM agent WHERE id = 'a'",
      ),
    ).toEqual([{ created_at: at, epoch: at.getTime() / 1000 }]);
  });
});
