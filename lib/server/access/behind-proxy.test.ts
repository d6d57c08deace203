import { once } from "node:events";
import { request as plainRequest, type IncomingMessage } from "node:http";
import { createServer, request } from "node:https";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { afterAll, beforeAll, expect, test } from "vitest";
import { tokenOf } from "../../../test/support/access-kit";
import { describeOnAnyDatabase } from "../../../test/support/server";

// A pre-shared key gives real TLS with no certificate to make or keep.
const psk = Buffer.alloc(32, 1);
const TLS = { ciphers: "PSK+HIGH", maxVersion: "TLSv1.2" } as const;

let upstream = "";
/** As nginx does by default, it sends the upstream's own Host. `x-test-client` stands for the socket's address. */
const proxy = createServer({ ...TLS, pskCallback: () => psk }, (incoming, outgoing) => {
  const {
    host: _host,
    "x-test-client": client = "192.0.2.1",
    "x-forwarded-for": said = [],
    ...rest
  } = incoming.headers;
  const headers = { ...rest, "x-forwarded-for": [said, client].flat().join(", "), "x-forwarded-proto": "https" };
  incoming.pipe(
    plainRequest(upstream + incoming.url!, { method: incoming.method, headers }, (answer) =>
      answer.pipe(outgoing.writeHead(answer.statusCode!, answer.headers)),
    ),
  );
});
await once(proxy.listen(0, "127.0.0.1"), "listening");
const origin = `https://127.0.0.1:${(proxy.address() as AddressInfo).port}`;
afterAll(() => proxy.close().closeAllConnections());

async function post(path: string, body: object, headers: Record<string, string> = {}) {
  const tls = { ...TLS, pskCallback: () => ({ psk, identity: "test" }), checkServerIdentity: () => undefined };
  const sent = request(origin + path, { ...tls, method: "POST", headers }).end(JSON.stringify(body));
  const [answer] = (await once(sent, "response")) as [IncomingMessage];
  return { status: answer.statusCode, headers: answer.headers, body: (await json(answer)) as any };
}

describeOnAnyDatabase(
  "behind a proxy with TLS",
  (getServer) => {
    beforeAll(() => void (upstream = getServer().url));

    test("links, cookies and the origin check follow the public address, whatever the headers say", async () => {
      const headers = { authorization: `Bearer ${getServer().admin.token}`, "x-forwarded-host": "other.example" };
      const link = (await post("/api/v1/users", { email: "ada@example.com", role: "admin" }, headers)).body
        .sign_in_link;
      expect(new URL(link).origin).toBe(origin);

      const signedIn = await post("/api/auth/sign-in/link", { token: tokenOf(link) }, { origin });
      const cookies = signedIn.headers["set-cookie"]!;
      expect(cookies).toEqual([expect.stringMatching(/^__Secure-.*; Secure/), expect.stringContaining("; Secure")]);
      expect(signedIn.headers).toMatchObject({
        "strict-transport-security": "max-age=31536000",
        "content-security-policy": "default-src 'none'; frame-ancestors 'none'",
        "referrer-policy": "same-origin",
      });

      const write = async (from: string) =>
        (await post("/api/v1/agents", { name: "a" }, { cookie: cookies[0]!.split(";")[0]!, origin: from })).status;
      expect(await write(origin)).toBe(201);
      for (const from of [origin.replace("https", "http"), upstream, "https://other.example"]) {
        expect(await write(from), from).toBe(403);
      }
    });

    test("the throttle tells clients apart, and a client cannot choose its own address", async () => {
      const guess = async (headers: Record<string, string>) =>
        (await post("/api/auth/sign-in/email", { email: "a@example.com", password: "x".repeat(200) }, headers)).status;
      await Promise.all(Array.from({ length: 10 }, (_, index) => guess({ "x-forwarded-for": `198.51.100.${index}` })));
      expect(await guess({ "x-forwarded-for": "198.51.100.99" })).toBe(429);
      expect(await guess({ "x-test-client": "192.0.2.2" })).toBe(401);
    });
  },
  { env: { SIGNALBOX_PUBLIC_URL: origin, SIGNALBOX_TRUSTED_PROXIES: "127.0.0.1" } },
);
