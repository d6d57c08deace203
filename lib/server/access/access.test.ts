import { expect, test } from "vitest";
import { createClient, type Reply } from "../../../test/support/client";
import { describeOnDatabases } from "../../../test/support/server";

describeOnDatabases("access", (getServer) => {
  const cookieOf = (reply: Reply) => ({ cookie: reply.headers.getSetCookie()[0]!.split(";")[0]! });
  const me = (headers: Record<string, string>) => getServer().anonymous.get("/me", undefined, headers);
  const useLink = (token: string) => getServer().anonymous.post("/api/auth/sign-in/link", { token });
  const usePassword = (email: string, password: string) =>
    getServer().anonymous.post("/api/auth/sign-in/email", { email, password });
  const invite = async (email: string, role = "operator") => {
    const link: string = (await getServer().admin.post("/users", { email, role })).body.sign_in_link;
    return { link, token: link.split("#token=")[1]! };
  };
  const signIn = async (email: string, role?: string) => cookieOf(await useLink((await invite(email, role)).token));
  const newest = async (type: string) => (await getServer().auditor.get(`/audit?type=${type}&order=desc`)).body.data[0];

  test("a link outlasts a mail scanner, and then signs in one of those who race for it", async () => {
    const { link, token } = await invite("Ada@Example.com");
    expect(link).toBe(`${getServer().url}/sign-in#token=${token}`);
    for (const method of ["HEAD", "GET", "GET"]) {
      await fetch(link, { method });
      await fetch(`${getServer().url}/api/auth/sign-in/link?token=${token}`, { method });
    }
    const replies = await Promise.all([1, 2, 3, 4].map(() => useLink(token)));
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 401, 401, 401]);

    const winner = replies.find(({ status }) => status === 200)!;
    expect(winner.headers.getSetCookie()[0]).toMatch(/HttpOnly; SameSite=Lax$/);
    expect((await me(cookieOf(winner))).body).toMatchObject({
      actor: { type: "user", name: "ada@example.com", role: "operator" },
      has_password: false,
    });
    expect(await newest("user.signed_in")).toMatchObject({
      actor: { name: "ada@example.com" },
      data: { method: "link" },
    });
  });

  test("a link expires, a link is no token, and a token is no link", async () => {
    const { url, operator, services } = getServer();
    const { token } = await invite("late@example.com");
    expect((await createClient(url, token).get("/me")).status).toBe(401);
    expect((await useLink(operator.token)).body.code).toBe("invalid_link");
    await services.database.query("UPDATE credential SET expires_at = expires_at - interval '25 hours'");
    expect((await useLink(token)).body.code).toBe("invalid_link");
  });

  test("a password signs in, changes only with the old one, and its change ends other sessions", async () => {
    const first = await signIn("pat@example.com");
    const setPassword = (body: object) => getServer().anonymous.post("/me/password", body, first);
    expect((await setPassword({ password: "short" })).status).toBe(422);
    expect((await setPassword({ password: "first password" })).body.has_password).toBe(true);
    const second = cookieOf(await usePassword("Pat@example.com", "first password"));
    expect((await me(second)).status).toBe(200);

    for (const current_password of [undefined, "not this"]) {
      expect((await setPassword({ password: "second password", current_password })).body.code).toBe("wrong_password");
    }
    await setPassword({ password: "second password", current_password: "first password" });
    expect([(await me(first)).status, (await me(second)).status]).toEqual([200, 401]);
    expect((await usePassword("pat@example.com", "first password")).status).toBe(401);
    expect((await usePassword("pat@example.com", "second password")).status).toBe(200);
  });

  test.each([
    ["nobody@example.com", "any password"],
    ["operator@example.com", ""],
    ["a\0@example.com", "\0"],
    ["operator@example.com", "long".repeat(1000)],
  ])("a failed sign-in as %j says the same as any other", async (email, password) => {
    expect((await usePassword(email, password)).body).toMatchObject({ status: 401, code: "wrong_credentials" });
  });

  test("a session survives a restart, and ends at sign-out", async () => {
    const session = await signIn("out@example.com");
    await getServer().restart();
    expect((await me(session)).status).toBe(200);
    const out = await getServer().anonymous.post("/api/auth/sign-out", {}, session);
    expect(out.headers.getSetCookie()[0]).toContain("Max-Age=0");
    expect((await me(session)).status).toBe(401);
  });

  test("a cookie writes only from the console's own origin", async () => {
    const { url, anonymous } = getServer();
    const session = await signIn("boss@example.com", "admin");
    const write = async (headers: object, path = "/agents") =>
      (await anonymous.post(path, { name: "a" }, { ...session, ...headers })).status;
    expect([await write({ origin: url }), await write({ "sec-fetch-site": "same-origin" })]).toEqual([201, 201]);
    for (const headers of [
      { origin: "https://other.example" },
      { origin: "http://127.0.0.1:1" },
      { origin: "null" },
      { "sec-fetch-site": "same-site" },
    ]) {
      expect([await write(headers), await write(headers, "/api/auth/sign-out")]).toEqual([403, 403]);
    }
  });

  test("there is no sign-up, and no demo sign-in", async () => {
    const { anonymous } = getServer();
    const body = { email: "admin@example.com", password: "some password", name: "a" };
    for (const path of ["demo", "sign-up/email", "start-session"]) {
      expect((await anonymous.post(`/api/auth/${path}`, body)).status).toBe(404);
    }
    expect((await anonymous.get("/api/auth/options")).body).toEqual({ demo_people: null });
  });

  test("a new role holds at once, and is on the record", async () => {
    const session = await signIn("moved@example.com", "reviewer");
    await invite("moved@example.com", "auditor");
    expect((await me(session)).body.actor.role).toBe("auditor");
    expect((await newest("user.role_changed")).data).toMatchObject({ role: "auditor", previous_role: "reviewer" });
  });

  test("revoking one of an agent's keys leaves the other, and is recorded once", async () => {
    const { url, admin } = getServer();
    const added = [await admin.post("/agents", { name: "two" }), await admin.post("/agents", { name: "two" })];
    const { data } = (await admin.get("/credentials?limit=1000")).body;
    const old = data.find(
      (each: any) => each.agent_id === added[1]!.body.agent.id && added[0]!.body.key.endsWith(each.hint),
    );
    for (let round = 0; round < 2; round++)
      expect((await admin.post(`/credentials/${old.id}/revoke`)).status).toBe(200);
    const replies = await Promise.all(added.map(({ body }) => createClient(url, body.key).get("/me")));
    expect(replies.map(({ status }) => status)).toEqual([401, 200]);
    expect((await admin.get("/audit?type=credential.revoked")).body.data).toMatchObject([
      { data: { credential_id: old.id } },
    ]);
  });

  test("no table holds a key, a token, a link or a password", async () => {
    const { admin, agent, auditor, services } = getServer();
    const { token } = await invite("hashed@example.com");
    await auditor.post("/me/password", { password: "a-plain-password" }, { "idempotency-key": "k" });
    const tables = await services.database.query<{ name: string }>(
      "SELECT tablename::text AS name FROM pg_tables WHERE schemaname = 'public'",
    );
    const rows = await services.database.query(
      tables.map(({ name }) => `SELECT t::text FROM ${name} t`).join(" UNION ALL "),
    );
    const everything = JSON.stringify(rows);
    expect(everything).toContain("hashed@example.com");
    for (const secret of [admin.token, agent.token, token, "a-plain-password"])
      expect(everything).not.toContain(secret);
  });

  test.each(["/users", "/agents", "/credentials"])("the pages of %s add up to the whole list", async (path) => {
    const { auditor } = getServer();
    const paged = [];
    for (let cursor = ""; cursor !== null;) {
      const { body } = await auditor.get(`${path}?limit=2&cursor=${cursor}`);
      paged.push(...body.data);
      cursor = body.next_cursor;
    }
    expect(paged.length).toBeGreaterThan(2);
    expect(paged).toEqual((await auditor.get(`${path}?limit=1000`)).body.data);
  });

  test("a change of policy gets one version and one event, however many ask for it", async () => {
    const { admin, operator } = getServer();
    const checks = { added: [], disabled: [] };
    expect((await operator.get("/policy")).body).toMatchObject({ version: 0, two_person_rule: true, checks });
    await Promise.all([1, 2, 3].map(() => admin.put("/policy", { two_person_rule: false })));
    expect((await operator.get("/me")).body.policy).toEqual({ version: 1, two_person_rule: false, checks });
    expect((await operator.get("/audit?type=policy.changed")).body.data).toMatchObject([
      { stream: "system", actor: { role: "admin" }, data: { policy_version: 1, two_person_rule: false } },
    ]);
    expect((await admin.get("/audit/verify")).body.ok).toBe(true);
  });
});
