import { Webhook } from "standardwebhooks";
import { expect, onTestFinished, test } from "vitest";
import { ok } from "../../../test/support/api-kit";
import { messageKit, QUICK_MESSAGES } from "../../../test/support/message-kit";
import { describeOnAnyDatabase } from "../../../test/support/server";

describeOnAnyDatabase(
  "channels",
  (getServer) => {
    const change = ({ id }, body: object) => getServer().admin.put(`/channels/${id}`, body);
    const tryOut = ({ id }) => ok(getServer().admin.post(`/channels/${id}/test`));

    test("each change is on the record, and no secret is returned or stored as it is", async () => {
      const { admin, auditor, services } = getServer();
      const kit = messageKit(getServer());
      const hook = await kit.hook("webhook", { name: "Pager" });
      const mailbox = await kit.mailbox({ username: "mailer", password: "mail-password" });
      const again = { name: "Again", destination: { kind: "slack", url: `${hook.url}/secret-path` } };
      const { channel } = await ok(admin.post("/channels", again, { "idempotency-key": "once" }));
      expect(await ok(change(hook, { name: "Night pager" }))).toMatchObject({ signing_secret: null });
      await ok(
        change(hook, { name: "Night pager", destination: { kind: "webhook", url: `${hook.url}/hooks/secret-path` } }),
      );

      const listed = await admin.get("/channels");
      const { kind, ...smtp } = mailbox.destination;
      expect(listed.body.data.map(({ destination }) => destination)).toEqual([
        { origin: hook.url },
        { ...smtp, username: "mailer" },
        { origin: hook.url },
      ]);
      expect((await auditor.get("/channels")).text).not.toMatch(/127\.0|example\.com/);
      const tables = ["channel", "audit_event", "audit_blob", "stored_answer"];
      const rows = await Promise.all(tables.map((table) => services.database.query(`SELECT t::text FROM ${table} t`)));
      for (const secret of ["secret-path", "mail-password", hook.secret]) {
        expect(listed.text + JSON.stringify(rows)).not.toContain(secret);
      }

      await ok(admin.post(`/channels/${channel.id}/remove`));
      const { data } = await ok(auditor.get("/audit?type=channel.added,channel.changed,channel.removed"));
      expect(data.map(({ type, data }) => `${type} ${data.kind}`)).toEqual([
        "channel.added webhook",
        "channel.added email",
        "channel.added slack",
        "channel.changed webhook",
        "channel.removed slack",
      ]);
      const blob = await auditor.get(`/audit/blobs/system/${data[3].data.content_hash}`);
      expect(blob.text).toContain("Night pager");
    });

    test("a signing secret outlives a new address, until it is replaced or can no longer be read", async () => {
      const hook = await messageKit(getServer()).hook();
      const signedWith = async (secret: string) => {
        expect(await tryOut(hook)).toMatchObject({ ok: true });
        const { body, headers, path } = hook.posts.at(-1)!;
        expect([path, new Webhook(secret).verify(body, headers)]).toMatchObject(["/new", { type: "channel.test" }]);
      };
      const destination = { kind: "webhook", url: `${hook.url}/new` };
      await ok(change(hook, { destination }));
      await signedWith(hook.secret);
      await signedWith((await ok(change(hook, { rotate_secret: true }))).signing_secret);
      await expect(signedWith(hook.secret)).rejects.toThrow(/signature/);

      const { settings } = getServer().services;
      const setSecret = (value: string) => void Object.defineProperty(settings, "secret", { value });
      const { secret } = settings;
      onTestFinished(() => setSecret(secret));
      setSecret("another secret of more than 32 characters");
      expect((await tryOut(hook)).problem).toMatch(/another SIGNALBOX_SECRET/);
      await signedWith((await ok(change(hook, { destination }))).signing_secret);
    });

    test("a stored password goes only to the server that it was entered for", async () => {
      const mailbox = await messageKit(getServer()).mailbox({ username: "mailer", password: "mail-password" });
      const destination = { ...mailbox.destination, username: "mailer", to: ["day@example.com"] };
      await ok(change(mailbox, { destination }));
      await tryOut(mailbox);
      expect([mailbox.logins, mailbox.mails[0]!.recipients]).toEqual([["mailer:mail-password"], ["day@example.com"]]);
      const { body } = await change(mailbox, { destination: { ...destination, host: "localhost" } });
      expect(body.errors).toMatchObject([{ code: "password_required", path: "/destination/password" }]);
    });

    test("bad input is refused at its field", async () => {
      const kit = messageKit(getServer());
      const [hook, mailbox] = [await kit.hook("slack", { name: "Taken" }), await kit.mailbox()];
      const email = (more: object) => ({ destination: { ...mailbox.destination, ...more } });
      const faults = async (channel, body: object) => (await change(channel, body)).body.errors.map(({ path }) => path);
      expect(await faults(mailbox, { name: "Taken", queues: ["default", "nowhere"] })).toEqual(["/queues/1", "/name"]);
      expect(
        await faults(mailbox, email({ to: ["a@example.com\r\nBcc: b@example.com"], port: 0, host: "a b" })),
      ).toEqual(["/destination/host", "/destination/port", "/destination/to/0"]);
      expect(await faults(hook, { destination: { kind: "slack", url: "file:///x" } })).toEqual(["/destination/url"]);
      expect(await faults(hook, email({}))).toEqual(["/destination/kind"]);
      expect(await faults(hook, { rotate_secret: true })).toEqual(["/rotate_secret"]);
    });
  },
  { env: QUICK_MESSAGES },
);
