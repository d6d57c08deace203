import { beforeAll, expect, test, vi } from "vitest";
import { z } from "zod";
import { accessKit, cookieOf, tokenOf } from "../../../test/support/access-kit";
import { createClient } from "../../../test/support/client";
import { describeOnAnyDatabase } from "../../../test/support/server";
import { Refusal } from "../../core/refusal";
import { PEOPLE, route } from "../http/route";
import { recordRefusal } from "./refusals";

const refusing = route({
  method: "POST",
  path: "/refuse/{code}",
  summary: "Records a refusal",
  roles: PEOPLE,
  response: z.null(),
  async handle({ context, params: { code } }) {
    const refusal = new Refusal(code === "busy" ? "conflict" : "forbidden", code, "Words that must not be kept");
    await recordRefusal(context, context.actor, { method: "POST", path: "/refuse/{code}" }, refusal);
    return null;
  },
});

describeOnAnyDatabase(
  "people and their credentials",
  (getServer) => {
    const { me, invite, person, events, useLink, usePassword, replica } = accessKit(getServer);
    let otherUrl: string;
    beforeAll(async () => {
      const other = await replica();
      otherUrl = other.url;
      return () => other.stop();
    });

    /** Opens the event stream on the other replica. `ended` settles when it ends. */
    async function listen(headers: Record<string, string>) {
      const response = await fetch(`${otherUrl}/api/v1/events`, { headers });
      expect(response.status).toBe(200);
      const stream = {
        isOpen: true,
        ended: response
          .text()
          .catch(() => "")
          .then(() => void (stream.isOpen = false)),
      };
      return stream;
    }
    const credentialOf = async (secret: string) =>
      (await getServer().admin.get("/credentials?limit=1000")).body.data.findLast(({ hint }: any) =>
        secret.endsWith(hint),
      );

    test("an invitation is listed until it is used or revoked, and sending it again ends the first link", async () => {
      const { admin } = getServer();
      const [a, b] = [await invite("a@example.com"), await invite("b@example.com")];
      const pending = async () => (await admin.get("/invitations")).body.data.map(({ email }: any) => email);
      const again = (await admin.post(`/invitations/${a.id}/resend`)).body.link;
      expect(await pending()).toEqual(["a@example.com", "b@example.com"]);
      await admin.post(`/invitations/${b.id}/revoke`);
      const replies = [await useLink(a.link), await useLink(b.link), await useLink(again)];
      expect(replies.map(({ status }) => status)).toEqual([401, 401, 200]);
      expect(await pending()).toEqual([]);
      expect((await admin.post(`/invitations/${a.id}/revoke`)).body.code).toBe("invitation_accepted");
      expect((await events("user.sign_in_refused"))[0].data).toEqual({
        user_id: b.id,
        method: "link",
        cause: "invalid_link",
      });
    });

    test("a reset link changes nothing until it is used, works once, and ends the sessions", async () => {
      const { admin, anonymous } = getServer();
      const { id, session } = await person("reset@example.com", "operator", "forgotten password");
      const issue = async (): Promise<string> => (await admin.post(`/users/${id}/password-reset`)).body.link;
      const reset = (link: string, password: string) =>
        anonymous.post("/api/auth/reset-password", { token: tokenOf(link), password });
      const [replaced, link] = [await issue(), await issue()];
      for (const method of ["HEAD", "GET", "GET"]) await fetch(link, { method });
      const tries = [
        await useLink(link),
        await reset(replaced, "a new password"),
        await reset(link, "short"),
        await me(session),
      ];
      expect(tries.map(({ status }) => status)).toEqual([401, 401, 422, 200]);

      const done = await reset(link, "a new password");
      const after = [await me(cookieOf(done)), await me(session), await reset(link, "another password")];
      expect(after.map(({ status }) => status)).toEqual([200, 401, 401]);
      expect((await usePassword("reset@example.com", "a new password")).status).toBe(200);
    });

    test("a sign-in with the old password that is under way does not outlive a change", async () => {
      const { anonymous, services } = getServer();
      const { session } = await person("raced@example.com", "operator", "leaked password");
      vi.spyOn(services.sessions, "startWithPassword").mockImplementationOnce(async (email, password) => {
        const cookies = await services.sessions.startWithPassword(email, password);
        await anonymous.post("/me/password", { password: "a new password", current_password: password }, session);
        return cookies;
      });
      expect((await usePassword("raced@example.com", "leaked password")).status).toBe(401);
    });

    test("deactivation ends all that a person has, on every replica, and none of it comes back", async () => {
      const { admin, anonymous, operator } = getServer();
      const email = "leaver@example.com";
      const { id, session } = await person(email, "reviewer", "a good password");
      const { token } = (await admin.post("/users", { email, role: "reviewer", token: true })).body;
      const bearer = { authorization: `Bearer ${token}` };
      const { link } = await invite(email, "reviewer");
      const until = new Date(Date.now() + 3_600_000).toISOString();
      expect((await anonymous.post("/standing-approvals", { tool: "refund", until }, bearer)).status).toBe(201);
      const streams = [await listen(session), await listen(bearer)];
      const bystander = await listen({ authorization: `Bearer ${operator.token}` });

      const isColleague = async () => (await operator.get("/people")).text.includes(email);
      expect(await isColleague()).toBe(true);

      for (let round = 0; round < 2; round++) expect((await admin.post(`/users/${id}/deactivate`)).status).toBe(200);
      expect(await isColleague()).toBe(false);
      await expect.poll(() => streams.map(({ isOpen }) => isOpen), { timeout: 5000 }).toEqual([false, false]);
      expect((await usePassword(email, "a good password")).body.code).toBe("wrong_credentials");
      expect((await admin.post("/users", { email, role: "reviewer" })).body.code).toBe("deactivated");
      expect(await events("user.deactivated")).toMatchObject([{ actor: { role: "admin" }, data: { user_id: id } }]);

      expect((await admin.post(`/users/${id}/reactivate`)).body.deactivated_at).toBeNull();
      const old = [await me(session), await me(bearer), await useLink(link)];
      expect(old.map(({ status }) => status)).toEqual([401, 401, 401]);
      expect((await admin.get("/standing-approvals")).body.data).toMatchObject([{ active: false }]);
      expect((await usePassword(email, "a good password")).status).toBe(200);
      expect(bystander.isOpen).toBe(true);
    });

    test("signing out ends the session's stream, and is recorded once", async () => {
      const { id, session } = await person("out@example.com");
      const stream = await listen(session);
      for (let round = 0; round < 2; round++) await getServer().anonymous.post("/api/auth/sign-out", {}, session);
      await expect.poll(() => stream.isOpen, { timeout: 5000 }).toBe(false);
      expect((await events("user.signed_out")).map(({ data }) => data)).toEqual([{ user_id: id }]);
    });

    test("a token and a key work until they expire", async () => {
      const { url, admin, services } = getServer();
      const expires_at = new Date(Date.now() + 3_600_000).toISOString();
      const user = { email: "script@example.com", role: "auditor", expires_at };
      expect((await admin.post("/users", user)).status).toBe(422);
      expect((await admin.post("/agents", { name: "brief", expires_at: "2020-01-01T00:00:00Z" })).status).toBe(422);
      for (const secret of [
        (await admin.post("/users", { ...user, token: true })).body.token,
        (await admin.post("/agents", { name: "brief", expires_at })).body.key,
      ]) {
        const credential = await credentialOf(secret);
        expect([credential.expires_at, (await createClient(url, secret).get("/me")).status]).toEqual([expires_at, 200]);
        await services.database.query(
          "UPDATE credential SET expires_at = expires_at - interval '1 hour' WHERE id = $1",
          [credential.id],
        );
        expect((await createClient(url, secret).get("/me")).body.code).toBe("invalid_token");
      }
    });

    test("a revoked key's long poll is cut off", async () => {
      const { admin } = getServer();
      const agent = createClient(otherUrl, (await admin.post("/agents", { name: "leaked" })).body.key);
      const steps = [{ id: "act", tool: "act", requires_approval: true }];
      const run = (await agent.post("/runs", { goal: "Wait", tools: [{ name: "act" }], steps })).body;
      const waiting = agent.post(`/runs/${run.id}/next`, { wait_s: 10 });
      await admin.post(`/credentials/${(await credentialOf(agent.token)).id}/revoke`);
      expect([401, 503]).toContain((await waiting).status);
    });

    test("refusals are recorded, up to a bound for each kind and for each caller", async () => {
      const { operator, reviewer } = getServer();
      const recorded = async (role: string) =>
        (await events("access.refused")).filter(({ actor }) => actor.role === role);
      await Promise.all(
        ["busy", ...Array<string>(8).fill("forbidden")].map((code) => reviewer.post(`/refuse/${code}`)),
      );
      expect((await recorded("reviewer")).map(({ data }) => data)).toEqual(
        Array(5).fill({ method: "POST", route: "/refuse/{code}", code: "forbidden" }),
      );
      await Promise.all(Array.from({ length: 35 }, (_, index) => operator.post(`/refuse/code${index}`)));
      expect(await recorded("operator")).toHaveLength(30);

      await Promise.all(Array.from({ length: 8 }, (_, index) => useLink(`#token=guess${index}`)));
      const ofStrangers = (await events("user.sign_in_refused")).filter(
        ({ data }) => !data.user_id && data.method === "link",
      );
      expect(ofStrangers).toHaveLength(5);
    });

    test("the last admin stays, also when two remove each other at once", async () => {
      const { admin, anonymous, auditor } = getServer();
      const { id } = (await admin.get("/me")).body.actor;
      await invite("never-came@example.com", "admin");
      for (const [path, body] of [
        [`/users/${id}/deactivate`, {}],
        [`/users/${id}/role`, { role: "auditor" }],
        ["/users", { email: "admin@example.com", role: "auditor" }],
      ] as const) {
        expect((await admin.post(path, body)).body.code).toBe("last_admin");
      }
      const second = await person("second@example.com", "admin");
      await Promise.all([
        admin.post(`/users/${second.id}/deactivate`),
        anonymous.post(`/users/${id}/deactivate`, {}, second.session),
      ]);
      const users: any[] = (await auditor.get("/users")).body.data;
      expect(users.filter((user) => [id, second.id].includes(user.id) && !user.deactivated_at)).toHaveLength(1);
      expect((await auditor.get("/audit/verify")).body.ok).toBe(true);
    });
  },
  { routes: [refusing] },
);
