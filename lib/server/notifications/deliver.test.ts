import { Webhook } from "standardwebhooks";
import { expect, test, vi } from "vitest";
import { ok } from "../../../test/support/api-kit";
import { messageKit, QUICK_MESSAGES } from "../../../test/support/message-kit";
import { describeOnDatabases } from "../../../test/support/server";

describeOnDatabases(
  "deliveries",
  (getServer) => {
    test("are tried with backoff under one id, end dead with why, and are redelivered on the record", async () => {
      const { operator, auditor, admin } = getServer();
      const kit = messageKit(getServer());
      const hook = await kit.hook();
      const busy = { status: 429, headers: { "retry-after": "0.3" } };
      hook.answers.push(busy, { status: 500 }, { status: 503, body: "No route for /hooks/secret-path\0" });
      const run = await kit.gated();
      await kit.settled();
      const [dead] = await kit.deliveries("status=dead");
      const problem = "The receiver answered 503 Service Unavailable.";
      expect(dead).toMatchObject({ attempts: 3, problem, detail: null, run_id: run.id, tool: "look", count: 1 });
      expect((await kit.deliveries("", admin))[0].detail).toBe("No route for /[masked]/[masked][U+0000]");
      expect((await ok(admin.get("/channels"))).data).toMatchObject([{ dead: 1, last_delivered_at: null }]);
      const [first, second, third] = hook.posts.map(({ at }) => at);
      expect([second! - first! >= 250, third! - second! >= 80]).toEqual([true, true]);

      await kit.gated();
      await kit.settled();
      expect(await kit.deliveries()).toHaveLength(1);

      const replies = await Promise.all([1, 2].map(() => operator.post(`/deliveries/${dead.id}/redeliver`)));
      expect(replies.map(({ status }) => status).sort()).toEqual([200, 409]);
      await kit.settled();
      expect(await kit.deliveries()).toMatchObject([{ status: "delivered", attempts: 1, problem: null, count: 2 }]);
      expect(hook.posts.map(({ headers }) => headers["webhook-id"])).toEqual(Array(4).fill(dead.id));
      for (const { body, headers } of hook.posts) new Webhook(hook.secret).verify(body, headers);
      expect((await ok(auditor.get("/audit?type=delivery.redelivered"))).data).toMatchObject([
        { actor: { role: "operator" }, data: { delivery_id: dead.id, channel_id: hook.id } },
      ]);
    });

    test("are rebuilt from our own tables when the queue's are lost, and are listed a page at a time", async () => {
      const server = getServer();
      const kit = messageKit(server);
      const hook = await kit.hook();
      kit.set({ retryS: [3600] });
      hook.answers.push({ status: 500 });
      await kit.gated({ tool: "look" });
      await vi.waitUntil(async () => (await kit.deliveries())[0]?.attempts === 1, { timeout: 30_000 });
      kit.set({ delayS: 3600 });
      await kit.gated({ tool: "save" });
      await server.services.database.query("DELETE FROM pgboss.job");
      await server.services.database.query("UPDATE delivery SET next_attempt_at = now()");
      await server.restart();
      await kit.settled();
      expect(hook.posts.map(({ json }) => json.data.title).sort()).toEqual(["look", "look", "save"]);

      const page = await ok(server.auditor.get(`/deliveries?limit=1&channel_id=${hook.id}`));
      const rest = await kit.deliveries(`cursor=${page.next_cursor}`);
      expect([...page.data, ...rest].map(({ tool, status }) => `${tool} ${status}`)).toEqual([
        "save delivered",
        "look delivered",
      ]);
    });
  },
  { env: QUICK_MESSAGES },
);
