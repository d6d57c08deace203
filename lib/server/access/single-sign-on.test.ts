import { afterAll, beforeAll, expect, test } from "vitest";
import { accessKit, cookieOf } from "../../../test/support/access-kit";
import { createClient } from "../../../test/support/client";
import { startIdentityProvider } from "../../../test/support/identity-provider";
import { describeOnAnyDatabase } from "../../../test/support/server";

const provider = await startIdentityProvider();
afterAll(provider.stop);

describeOnAnyDatabase(
  "single sign-on",
  (getServer) => {
    const { me, person, events, usePassword } = accessKit(getServer);
    beforeAll(() => provider.register(getServer().url));

    /** Follows redirects with cookies, as a browser would, and stops at the provider's way back. */
    async function visitProvider(next = "/runs?status=paused") {
      const jar = new Map<string, string>();
      const cookies = () => ({ cookie: [...jar.values()].join("; ") });
      let url = `${getServer().url}/api/auth/oidc/start?next=${encodeURIComponent(next)}`;
      while (!url.startsWith(`${getServer().url}/api/auth/oidc/callback`)) {
        const { headers } = await fetch(url, { redirect: "manual", headers: cookies() });
        for (const cookie of headers.getSetCookie()) jar.set(cookie.split("=")[0]!, cookie.split(";")[0]!);
        url = new URL(headers.get("location")!, url).href;
      }
      return { url, cookies: cookies() };
    }

    async function comeBack({ url, cookies }: { url: string; cookies: Record<string, string> }) {
      const response = await fetch(url, { redirect: "manual", headers: cookies });
      const location = new URL(response.headers.get("location")!);
      const signedIn = response.headers.getSetCookie().some((cookie) => cookie.includes("session_token"));
      return { location, refused: location.searchParams.get("refused"), session: signedIn ? cookieOf(response) : null };
    }

    async function signIn(sub: string, claims: object, next?: string) {
      provider.state.person = { sub, email: `${sub}@example.com`, email_verified: true, ...claims };
      return comeBack(await visitProvider(next));
    }

    test("a provider that is down is reported, and is used once it is back", async () => {
      const { url, anonymous } = getServer();
      provider.state.down = true;
      expect((await comeBack({ url: `${url}/api/auth/oidc/start`, cookies: {} })).refused).toBe("provider_failed");
      expect((await anonymous.get("/api/auth/options")).body.single_sign_on).toEqual({ name: "Example ID" });
      provider.state.down = false;
      const { location, session } = await signIn("first", { groups: "support" });
      expect(location.href).toBe(`${url}/runs?status=paused`);
      expect((await me(session!)).body).toMatchObject({ actor: { role: "operator" }, single_sign_on: true });
      expect((await events("user.signed_in"))[0]).toMatchObject({
        actor: { name: "first@example.com" },
        data: { method: "oidc" },
      });
    });

    test("the role follows the groups, and in no group a person loses what they had", async () => {
      const { url, admin } = getServer();
      const { session } = await signIn("ada", { groups: ["support", "risk", "other"] });
      const { actor } = (await me(session!)).body;
      expect(actor.role).toBe("reviewer");
      await signIn("ada", { groups: ["support"], email: "renamed@example.com" });
      expect((await me(session!)).body.actor).toEqual({ ...actor, role: "operator" });
      expect((await events("user.role_changed"))[0].data).toMatchObject({ user_id: actor.id, role: "operator" });

      const { token } = (await admin.post("/users", { email: actor.name, role: "operator", token: true })).body;
      expect(await signIn("ada", { groups: ["Support", "admin"] })).toMatchObject({
        refused: "no_group",
        session: null,
      });
      expect([(await me(session!)).status, (await createClient(url, token).get("/me")).status]).toEqual([401, 401]);
      expect((await events("user.sign_in_refused"))[0].data).toEqual({
        user_id: actor.id,
        method: "oidc",
        cause: "no_group",
      });
    });

    test("a stranger is not added", async () => {
      expect((await signIn("stranger", {})).refused).toBe("no_group");
      expect((await signIn("stranger", { groups: ["platform"], email_verified: false })).refused).toBe(
        "unverified_email",
      );
      expect((await getServer().admin.get("/users")).text).not.toContain("stranger");
    });

    test("only a verified address joins an account, once, and its password then ends", async () => {
      const { anonymous, admin } = getServer();
      const email = "lin@example.com";
      const lin = await person(email, "operator", "an old password");
      for (const email_verified of [false, "false", undefined]) {
        const tried = await signIn("someone", { email, email_verified, groups: ["platform"] });
        expect(tried).toMatchObject({ refused: "unverified_email", session: null });
      }
      expect((await me(lin.session)).body.actor.role).toBe("operator");

      const { session } = await signIn("lin", { email: "Lin@Example.com", groups: ["leads"] });
      expect((await me(session!)).body.actor).toMatchObject({ id: lin.id, role: "reviewer" });
      expect((await signIn("someone", { email, groups: ["leads"] })).refused).toBe("other_account");
      expect((await usePassword(email, "an old password")).status).toBe(401);
      expect((await anonymous.post("/me/password", { password: "a way around" }, session!)).status).toBe(409);

      await admin.post(`/users/${lin.id}/deactivate`);
      expect((await signIn("lin", { email: "new@example.com", groups: ["leads"] })).refused).toBe("deactivated");
    });

    test("an answer works once, in the browser that asked for it, with its own code", async () => {
      provider.state.person = { sub: "kim", email: "kim@example.com", email_verified: true, groups: ["support"] };
      const [mine, other] = [await visitProvider(), await visitProvider()];
      for (const cookies of [{}, other.cookies]) {
        expect(await comeBack({ url: mine.url, cookies })).toMatchObject({ refused: "invalid_state", session: null });
      }
      for (const [name, value] of [
        ["code", new URL(other.url).searchParams.get("code")!],
        ["iss", "https://other.example"],
      ] as const) {
        const changed = new URL(mine.url);
        changed.searchParams.set(name, value);
        expect((await comeBack({ ...mine, url: changed.href })).refused).toBe("provider_failed");
      }
      expect((await comeBack(mine)).session).not.toBeNull();
      expect(await comeBack(mine)).toMatchObject({ refused: "provider_failed", session: null });

      provider.state.person = null;
      expect((await comeBack(await visitProvider())).refused).toBe("provider_refused");
    });

    test.each(["//other.example", "@other.example", "/\\other.example\r\né"])(
      "%j leads to no other site",
      async (next) => {
        expect((await signIn("kim", { groups: ["support"] }, next)).location.origin).toBe(getServer().url);
      },
    );
  },
  { env: provider.env },
);
