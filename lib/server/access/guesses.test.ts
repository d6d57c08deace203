import { expect, onTestFinished, test } from "vitest";
import { accessKit } from "../../../test/support/access-kit";
import { createClient } from "../../../test/support/client";
import { describeOnAnyDatabase } from "../../../test/support/server";

describeOnAnyDatabase(
  "the throttle on sign-in",
  (getServer) => {
    const { person, invite, events, useLink, usePassword, replica } = accessKit(getServer);
    const from = (address: string) => ({ "x-forwarded-for": address });
    // Refused before it is hashed, which keeps many guesses cheap.
    const WRONG = "x".repeat(200);
    const RIGHT = "the right password";

    test("counts guesses on all replicas together, says how long to wait, and then lets go", async () => {
      const { url, services } = getServer();
      const { id } = await person("ada@example.com", "operator", RIGHT);
      const other = await replica();
      onTestFinished(() => other.stop());
      const guess = (base: string) =>
        createClient(base).post(
          "/api/auth/sign-in/email",
          { email: "Ada@example.com", password: WRONG },
          from("192.0.2.1"),
        );
      const replies = await Promise.all(Array.from({ length: 16 }, (_, index) => guess(index % 2 ? url : other.url)));
      expect(replies.map(({ status }) => status).sort()).toEqual([...Array(10).fill(401), ...Array(6).fill(429)]);

      const refused = await usePassword("ada@example.com", RIGHT, from("192.0.2.1"));
      expect(refused.body.code).toBe("too_many_attempts");
      expect(Math.ceil(Number(refused.headers.get("retry-after")) / 300)).toBe(3);
      expect((await events("user.sign_in_refused")).map(({ data }) => data)).toContainEqual({
        user_id: id,
        method: "password",
        cause: "throttled",
      });
      expect((await usePassword("ada@example.com", RIGHT, from("192.0.2.2"))).status).toBe(200);

      await services.database.query("UPDATE throttle SET ends_at = ends_at - interval '15 minutes'");
      expect((await usePassword("ada@example.com", RIGHT, from("192.0.2.1"))).status).toBe(200);
    });

    test("guesses from many addresses stop, and leave the person their own browser and a link", async () => {
      const { browser } = await person("lin@example.com", "operator", RIGHT);
      const stranger = await person("stranger@example.com");
      await Promise.all(
        Array.from({ length: 50 }, (_, index) => usePassword("lin@example.com", WRONG, from(`198.51.100.${index}`))),
      );
      const signIn = async (cookie = {}) =>
        (await usePassword("lin@example.com", RIGHT, { ...from("192.0.2.3"), ...cookie })).status;
      expect([await signIn(), await signIn(stranger.browser), await signIn(browser)]).toEqual([429, 429, 200]);
      expect((await useLink((await invite("lin@example.com")).link)).status).toBe(200);
    });

    test("one network cannot try a password on everyone", async () => {
      const guess = (index: number) => usePassword(`p${index}@example.com`, WRONG, from(`2001:db8::${index}`));
      const replies = await Promise.all(Array.from({ length: 52 }, (_, index) => guess(index)));
      expect(replies.filter(({ status }) => status === 429)).toHaveLength(2);
    });
  },
  { env: { SIGNALBOX_TRUSTED_PROXIES: "127.0.0.1", SIGNALBOX_PUBLIC_URL: "http://signalbox.example" } },
);
