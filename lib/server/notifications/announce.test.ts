import { Webhook } from "standardwebhooks";
import { expect, onTestFinished, test, vi } from "vitest";
import { routeTable } from "../../../app/api";
import { ok } from "../../../test/support/api-kit";
import { createClient } from "../../../test/support/client";
import { messageKit, QUICK_MESSAGES } from "../../../test/support/message-kit";
import { describeOnAnyDatabase } from "../../../test/support/server";
import { startServer } from "../http/server";

const SLOWLY = { timeout: 30_000, interval: 25 };

describeOnAnyDatabase(
  "announcing",
  (getServer, database) => {
    const heard = ({ posts }) => posts.map(({ json: { type, data } }) => `${type} ${data.queue} ${data.urgency}`);

    test("an incident is one signed message with its count, and another only after it was cleared", async () => {
      const kit = messageKit(getServer());
      const hook = await kit.hook();
      kit.set({ delayS: 3600 });
      const runs = [await kit.gated(), await kit.gated()];
      kit.set({ delayS: 0 });
      runs.push(await kit.gated());
      await kit.settled();
      const { fingerprint } = await runs[0]!.escalation();
      expect(hook.posts.map(({ body, headers }) => new Webhook(hook.secret).verify(body, headers))).toMatchObject([
        {
          type: "incident.opened",
          data: {
            headline: "A call needs approval (3 escalations)",
            count: 3,
            url: `${getServer().url}/?incident=${fingerprint}`,
          },
        },
      ]);

      // None of the first three is left, but the queue never was without this cause.
      const overlapping = await kit.gated();
      for (const run of runs) await run.resolve(await run.escalation(), "approve");
      const later = await kit.gated();
      await kit.settled();
      expect(hook.posts).toHaveLength(1);

      for (const run of [overlapping, later]) await run.resolve(await run.escalation(), "approve");
      const { id } = await (await kit.gated()).escalation();
      await kit.settled();
      expect(hook.posts.map(({ json }) => json.data.url).slice(1)).toEqual([`${getServer().url}/?escalation=${id}`]);
    });

    test.skipIf(database !== "postgres")(
      "two replicas send one message, and no run waits for the job's lock",
      async () => {
        const { services, agent } = getServer();
        const kit = messageKit(getServer());
        const hook = await kit.hook();
        const settings = { ...services.settings, port: 0 };
        const replica = await startServer({ settings, host: "127.0.0.1", routes: routeTable });
        onTestFinished(replica.stop);
        const other = messageKit({ ...getServer(), agent: createClient(replica.url, agent.token) });

        kit.set({ delayS: 3600 });
        const { fingerprint } = await (await kit.gated()).escalation();
        kit.set({ delayS: 0 });
        await services.database.transaction(async (tx) => {
          await tx.query("SELECT FROM pg_advisory_xact_lock(hashtextextended($1, 0))", [`incident:${fingerprint}`]);
          await Promise.all([1, 2, 3, 4, 5, 6].flatMap(() => [kit.gated(), other.gated()]));
          expect(hook.posts).toEqual([]);
        });
        await kit.settled();
        expect(hook.posts.map(({ json }) => json.data.count)).toEqual([13]);
      },
    );

    test("a channel hears of its own queues, from its least urgency, and again when either changes", async () => {
      const kit = messageKit(getServer());
      await kit.policy({ queues: [{ name: "pay" }], routing_rules: [{ queue: "pay", labels: { team: "pay" } }] });
      const all = await kit.hook();
      const pay = await kit.hook("webhook", { queues: ["pay"] });
      const pager = await kit.hook("webhook", { min_urgency: "HIGH" });
      const off = await kit.hook("webhook", { enabled: false });
      for (const plan of [{}, { labels: { team: "pay" } }, { risk_level: "high" }, { risk_level: "medium" }]) {
        await kit.gated({}, plan);
        await kit.settled();
      }
      expect([all, pay, pager, off].map(heard)).toEqual([
        ["incident.opened default LOW", "incident.opened pay LOW", "incident.raised default HIGH"],
        ["incident.opened pay LOW"],
        ["incident.opened default HIGH"],
        [],
      ]);
    });

    test("a deadline that passes is one more message for the incident, also where it closes the items", async () => {
      const kit = messageKit(getServer());
      const deadlines = {
        LOW: { after_s: 0.3, action: "reroute", queue: "late" },
        MEDIUM: { after_s: 1, action: "abort" },
      };
      await kit.policy({ queues: [{ name: "late" }], deadlines });
      const late = await kit.hook("webhook", { queues: ["late"] });
      const urgent = await kit.hook("webhook", { min_urgency: "MEDIUM" });
      const runs = await Promise.all(["look", "look", "look", "save", "save"].map((tool) => kit.gated({ tool })));
      await vi.waitUntil(
        async () => (await Promise.all(runs.map((run) => run.open()))).flat().every((it) => it.overdue),
        SLOWLY,
      );
      await kit.settled();
      expect(heard(late)).toEqual(["incident.overdue late LOW"]);
      expect(heard(urgent).filter((type) => type.includes("expired"))).toEqual(["incident.expired default MEDIUM"]);
      expect(urgent.posts.at(-1)!.json.data.headline).toMatch(/^Closed by its deadline/);
    });

    test("a patch is announced if it waits for someone other than its author", async () => {
      const kit = messageKit(getServer());
      const hook = await kit.hook();
      const change = async (tool: string) => {
        const run = await kit.run({ steps: [{ id: "act", tool }] });
        const step = { id: "act", tool, args: { amount: 5 } };
        return run.override({
          operations: [{ operation: "MODIFY", target_step_id: "act", new_step_definition: step }],
        });
      };
      expect((await change("look")).status).toBe("proposed");
      const { id } = await change("pay");
      await kit.settled();
      expect(hook.posts.map(({ json }) => json)).toMatchObject([
        {
          type: "patch.opened",
          data: { headline: "A patch needs a reviewer", url: `${getServer().url}/patches/${id}` },
        },
      ]);
    });

    test("one action on a whole incident that needs a reviewer is one message, not one for each patch", async () => {
      const kit = messageKit(getServer());
      const failed = async () => {
        const run = await kit.run({ steps: [{ id: "act", tool: "pay" }] });
        await run.fail(await run.take(), { kind: "timeout" });
        return run;
      };
      const runs = [await failed(), await failed()];
      const hook = await kit.hook();
      for (const run of runs) {
        expect((await run.resolve(await run.escalation(), "retry")).patch.status).toBe("proposed");
        await kit.settled();
      }
      expect(heard(hook)).toEqual(["patch.opened default HIGH"]);
    });

    test("an item that is decided first sends nothing, before its first try or between two", async () => {
      const kit = messageKit(getServer());
      const hook = await kit.hook();
      kit.set({ delayS: 3600, retryS: [3600] });
      const hurry = async () => {
        await getServer().services.database.query("UPDATE pgboss.job SET start_after = now() - interval '1 s'");
        await kit.settled();
      };
      const early = await kit.gated({ tool: "save" });
      await early.resolve(await early.escalation(), "approve");

      kit.set({ delayS: 0 });
      hook.answers.push({ status: 503 });
      const between = await kit.gated();
      await vi.waitUntil(async () => (await kit.deliveries())[0]?.attempts === 1, SLOWLY);
      await between.resolve(await between.escalation(), "approve");
      await hurry();
      expect(hook.posts).toHaveLength(1);
      expect(await kit.deliveries()).toMatchObject([{ status: "skipped", problem: expect.stringMatching(/decided/) }]);
    });

    test("with no channel nothing is noted, and a change that rolls back leaves nothing to send", async () => {
      const { services, admin } = getServer();
      const kit = messageKit(getServer());
      const noted = () => services.database.prisma.notice.count();
      const before = await noted();
      await kit.gated();
      expect(await noted()).toBe(before);

      await kit.hook();
      const send = vi.spyOn(services.jobs, "send").mockRejectedValueOnce(new Error("The queue is down"));
      const log = vi.spyOn(services.log, "error").mockReturnValue();
      onTestFinished(() => [send, log].forEach((spy) => spy.mockRestore()));
      await expect(kit.gated({}, { goal: "Never stored" })).rejects.toThrow(/internal_error/);
      expect([await noted(), (await ok(admin.get("/runs?q=Never stored"))).data]).toEqual([before, []]);
    });
  },
  { env: QUICK_MESSAGES },
);
