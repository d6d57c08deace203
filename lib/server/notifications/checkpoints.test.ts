import { Webhook } from "standardwebhooks";
import { expect, test } from "vitest";
import { ok } from "../../../test/support/api-kit";
import { messageKit, QUICK_MESSAGES } from "../../../test/support/message-kit";
import { describeOnAnyDatabase } from "../../../test/support/server";
import { isSignedBy, readCheckpoint, readPublicKeys } from "../../core/audit/checkpoint";
import { queueCheckpoints } from "./checkpoints";

describeOnAnyDatabase(
  "checkpoints for a webhook",
  (getServer) => {
    const hourly = { checkpoint_interval_s: 3600 };

    /** As two replicas would, after so many minutes. */
    async function after(minutes: number) {
      const { services } = getServer();
      await services.database.query("UPDATE delivery SET created_at = created_at - $1::int * interval '1 minute'", [
        minutes,
      ]);
      await Promise.all([queueCheckpoints(services), queueCheckpoints(services)]);
      await messageKit(getServer()).settled();
    }

    test("go once in each interval to those that ask, signed twice over, and are tried again", async () => {
      const { admin, auditor } = getServer();
      const kit = messageKit(getServer());
      const [hook, other] = [await kit.hook("webhook", hourly), await kit.hook()];
      await after(0);
      await after(59);
      expect([hook.posts.length, other.posts.length]).toEqual([1, 0]);
      const { body, headers } = hook.posts[0]!;
      const { type, data } = new Webhook(hook.secret).verify(body, headers) as any;
      expect([type, data.size]).toEqual(["audit.checkpoint", readCheckpoint(data.checkpoint).size]);
      expect(data.checkpoint).toBe((await auditor.get("/audit/checkpoint")).text);
      expect(isSignedBy(data.checkpoint, readPublicKeys((await auditor.get("/audit/key")).text))).toBe(true);

      hook.answers.push({ status: 503 });
      await after(2);
      expect(await kit.deliveries()).toMatchObject([
        { kind: "checkpoint", status: "delivered", attempts: 2 },
        { kind: "checkpoint", status: "delivered", attempts: 1 },
      ]);

      const change = async (body: object) => (await ok(admin.put(`/channels/${hook.id}`, body))).channel;
      expect(await change({})).toMatchObject(hourly);
      expect(await change({ checkpoint_interval_s: 0 })).toMatchObject({ checkpoint_interval_s: 0 });
      expect((await ok(auditor.get("/audit?type=channel.changed"))).data).toHaveLength(1);
      await after(61);
      expect(hook.posts).toHaveLength(3);
    });

    test("are refused for another kind of channel, or too often", async () => {
      const { admin } = getServer();
      const kit = messageKit(getServer());
      const [slack, hook] = [await kit.hook("slack"), await kit.hook()];
      expect((await admin.put(`/channels/${slack.id}`, hourly)).text).toContain("Only a webhook");
      expect((await admin.put(`/channels/${hook.id}`, { checkpoint_interval_s: 5 })).text).toContain("at least 60");
    });

    test("leave one dead letter, which says so if sealing has stopped", async () => {
      const kit = messageKit(getServer());
      const hook = await kit.hook("webhook", hourly);
      hook.answers.push({ status: 400 });
      await after(0);
      await getServer().services.database.query("UPDATE log_head SET checkpoint = NULL");
      await after(61);
      expect(await kit.deliveries()).toMatchObject([
        { status: "dead", problem: expect.stringContaining("Sealing has stopped") },
        { status: "skipped" },
      ]);
      expect(hook.posts).toHaveLength(1);
    });
  },
  { env: QUICK_MESSAGES },
);
