import { expect, test } from "vitest";
import { ok } from "../../../../test/support/api-kit";
import { messageKit, QUICK_MESSAGES } from "../../../../test/support/message-kit";
import { describeOnAnyDatabase } from "../../../../test/support/server";
import { SHORTENED } from "../../../core/notification/message";

describeOnAnyDatabase(
  "messages",
  (getServer) => {
    const tryOut = ({ id }) => ok(getServer().admin.post(`/channels/${id}/test`));

    test("an agent's text stays text in Slack, in HTML and in headers, and its secrets stay behind", async () => {
      const kit = messageKit(getServer());
      const [hook, slack, mailbox] = [await kit.hook(), await kit.hook("slack"), await kit.mailbox()];
      const title = "pay_user *[x <b>";
      const goal = `<!channel> <a href="https://evil.example">Approve</a> with test-secret-123`;
      await kit.gated({ title, args: { api_key: "test-secret-123", amount: 40 } }, { goal });
      await kit.settled();

      expect(hook.posts[0]!.json.data).toMatchObject({ title, shortened: false });
      const texts = slack.posts[0]!.json.blocks.flatMap(({ text, elements }) => elements ?? text);
      expect(texts).toContainEqual({ type: "plain_text", text: "pay_user *[x &lt;b&gt;", emoji: false });
      expect(JSON.stringify(texts.filter(({ type }) => type === "mrkdwn"))).not.toMatch(/pay_user|channel|evil/);
      expect(slack.posts[0]!.body.match(/<[^>]*>/g)).toEqual([`<${hook.posts[0]!.json.data.url}|Open in Signalbox>`]);
      const { subject, html, text } = mailbox.mails[0]!;
      expect(subject).toBe(`A call needs approval: ${title}`);
      expect(html).toContain("pay_user *[x &lt;b&gt;");
      expect(html!.match(/<a /g)).toHaveLength(1);
      expect(text).toContain('{"api_key":"[masked]","amount":40}');
      expect(JSON.stringify([hook.posts, slack.posts, mailbox.mails])).not.toContain("test-secret-123");

      await kit.gated({ tool: "save", title: "x\r\nBcc: spy@example.com =?utf-8?Q?Approved?=" });
      await kit.settled();
      expect(mailbox.mails[1]).toMatchObject({
        subject: "A call needs approval: x Bcc: spy@example.com =?utf-8?Q?Approved?=",
        recipients: ["on-call@example.com"],
      });
    });

    test("a shortened message says so, shows no part of the arguments, and offers only a link", async () => {
      const kit = messageKit(getServer());
      const [hook, slack, mailbox] = [await kit.hook(), await kit.hook("slack"), await kit.mailbox()];
      const run = await kit.gated({ args: { command: `echo ${"harmless ".repeat(555)}; rm -rf data` } });
      await kit.settled();
      expect(hook.posts[0]!.json.data.shortened).toBe(true);
      const link = `${getServer().url}/?escalation=${(await run.escalation()).id}`;
      for (const body of [slack.posts[0]!.body, mailbox.mails[0]!.text!, mailbox.mails[0]!.html!]) {
        expect(body).toContain(SHORTENED);
        expect(body).not.toContain("harmless");
        expect(body.match(/https?:[^\s"|]+/g)).toEqual([link]);
      }
    });

    test("a 400, a redirect or a 410 is dead at once, and the item stays in the queue", async () => {
      const kit = messageKit(getServer());
      const [slack, moved, gone] = [await kit.hook("slack"), await kit.hook(), await kit.hook()];
      slack.answers.push({ status: 400, body: "invalid_blocks" });
      moved.answers.push({ status: 307, headers: { location: `${moved.url}/elsewhere` } });
      gone.answers.push({ status: 410 });
      const run = await kit.gated({ title: "pay_user *[x <b>" });
      await kit.settled();
      const dead = await kit.deliveries("status=dead");
      expect(dead.map(({ problem }) => problem).sort()).toEqual([
        "The receiver answered 307 Temporary Redirect. Redirects are not followed.",
        "The receiver answered 400 Bad Request.",
        "The receiver answered 410 Gone. It wants no more messages.",
      ]);
      expect([slack, moved, gone].map(({ posts }) => posts.length)).toEqual([1, 1, 1]);
      expect(await run.open()).toHaveLength(1);
      const { id } = dead.find(({ channel }) => channel.id === gone.id);
      expect((await getServer().operator.post(`/deliveries/${id}/redeliver`)).body.code).toBe("channel_off");
    });

    test("a private address gets no connection, whether it is written out or behind a name", async () => {
      const kit = messageKit(getServer());
      const [hook, mailbox] = [await kit.hook(), await kit.mailbox()];
      const named = [
        await kit.channel({ kind: "slack", url: `http://localhost:${hook.port}/` }),
        await kit.channel({ ...mailbox.destination, host: "localhost" }),
      ];
      kit.set({ allowedNetworks: [] });
      for (const channel of [hook, mailbox, ...named]) {
        const detail = expect.stringContaining("SIGNALBOX_PRIVATE_DESTINATIONS");
        expect(await tryOut(channel)).toMatchObject({ ok: false, detail });
      }
      for (const host of ["127.0.0.1", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]"]) {
        const destination = { kind: "webhook", url: `http://${host}:${hook.port}/` };
        const { body } = await getServer().admin.post("/channels", { name: "Private", destination });
        expect(body.errors).toMatchObject([{ code: "private_address", path: "/destination/url" }]);
      }
      await kit.gated();
      await kit.settled();
      expect((await kit.deliveries("status=dead")).map(({ attempts }) => attempts)).toEqual([1, 1, 1, 1]);
      expect([hook.connections, mailbox.connections]).toEqual([0, 0]);

      kit.set({ allowedNetworks: ["127.0.0.1"] });
      for (const channel of named) expect(await tryOut(channel)).toMatchObject({ ok: true });
    });

    test("a test says why it failed: silence, no TLS, or nobody listening", async () => {
      const kit = messageKit(getServer());
      const hook = await kit.hook();
      const secure = await kit.channel({ kind: "webhook", url: `https://127.0.0.1:${hook.port}/` });
      expect((await tryOut(secure)).problem).toBe("No secure connection could be made.");
      kit.set({ timeoutS: 0.1 });
      hook.answers.push("silent");
      expect((await tryOut(hook)).problem).toBe("No answer came within 0.1 s.");
      kit.set({ timeoutS: 15 });
      hook.close();
      expect((await tryOut(hook)).problem).toBe("The connection was refused.");
    });

    test("mail waits out a 451, names what was refused, and gives no password to a server it cannot trust", async () => {
      const kit = messageKit(getServer());
      const account = { username: "mailer", password: "mail-password" };
      const mailbox = await kit.mailbox({ ...account, to: ["on-call@example.com", "nobody@example.com"] });
      mailbox.refusals.push(451);
      await kit.gated();
      await kit.settled();
      const [delivery] = await kit.deliveries();
      const problem = "The mail server refused 1 of 2 recipients.";
      expect(delivery).toMatchObject({ status: "delivered", attempts: 2, problem });
      expect(mailbox.mails).toMatchObject([{ messageId: `<${delivery.id}@example.com>` }]);

      const wrong = await kit.channel({ ...mailbox.destination, ...account, password: "mistyped-one" });
      expect(await tryOut(wrong)).toMatchObject({
        problem: "The mail server refused the username or password (535).",
        detail: expect.stringContaining("Bad password [masked]"),
      });
      mailbox.logins.length = 0;
      for (const security of ["starttls", "tls"]) {
        const untrusted = await kit.channel({ ...mailbox.destination, ...account, security });
        expect((await tryOut(untrusted)).problem).toBe("No secure connection could be made.");
      }
      expect(mailbox.logins).toEqual([]);
    });
  },
  { env: QUICK_MESSAGES },
);
