import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import Provider from "oidc-provider";

export type TestProvider = Awaited<ReturnType<typeof startIdentityProvider>>;

/** A real OpenID provider on loopback. In place of its sign-in form, it takes whoever `state.person` is. */
export async function startIdentityProvider() {
  const state = { person: null as ({ sub: string } & Record<string, unknown>) | null, down: false };
  let answer: RequestListener | undefined;
  const server = createServer((request, response) => {
    if (answer && !state.down) answer(request, response);
    else response.writeHead(503).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const issuer = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const client = { client_id: "signalbox", client_secret: "a secret: with+odd/characters" };

  function register(consoleUrl: string) {
    const provider = new Provider(issuer, {
      clients: [{ ...client, redirect_uris: [`${consoleUrl}/api/auth/oidc/callback`] }],
      jwks: { keys: [generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" })] },
      claims: { email: ["email", "email_verified"], profile: ["groups"] },
      pkce: { required: () => true },
      features: { devInteractions: { enabled: false } },
      ttl: { AccessToken: 60, Grant: 60, IdToken: 60, Interaction: 60, Session: 60 },
      findAccount: (_context, accountId) => ({ accountId, claims: () => state.person! }),
    });
    const protocol = provider.callback();
    async function interact(...[request, response]: Parameters<RequestListener>) {
      if (!state.person) return provider.interactionFinished(request, response, { error: "access_denied" });
      const accountId = state.person.sub;
      const grant = new provider.Grant({ accountId, clientId: client.client_id });
      grant.addOIDCScope("openid email profile");
      const result = { login: { accountId }, consent: { grantId: await grant.save() } };
      return provider.interactionFinished(request, response, result);
    }
    answer = (request, response) =>
      void (request.url!.startsWith("/interaction/") ? interact : protocol)(request, response);
  }

  return {
    state,
    register,
    env: {
      SIGNALBOX_OIDC_ISSUER: issuer,
      SIGNALBOX_OIDC_CLIENT_ID: client.client_id,
      SIGNALBOX_OIDC_CLIENT_SECRET: client.client_secret,
      SIGNALBOX_OIDC_NAME: "Example ID",
      SIGNALBOX_OIDC_ADMIN_GROUPS: "platform",
      SIGNALBOX_OIDC_REVIEWER_GROUPS: "leads, risk",
      SIGNALBOX_OIDC_OPERATOR_GROUPS: "support",
    },
    stop: () => server.close().closeAllConnections(),
  };
}
