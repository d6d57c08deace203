import { setTimeout as sleep } from "node:timers/promises";
import { generateGenericState, generateIdTokenNonce, parseGenericState } from "better-auth";
import { prismaAdapter } from "better-auth/adapters/prisma";
import { createAuthEndpoint } from "better-auth/api";
import { generateRandomString } from "better-auth/crypto";
import { betterAuth } from "better-auth/minimal";
import type { OAuthProvider } from "better-auth/oauth2";
import { genericOAuth } from "better-auth/plugins/generic-oauth";
import { z } from "zod";
import type { Database } from "../database/database";
import type { OidcSettings, Settings } from "../settings";
import { sharedOptions } from "./sessions";

const PATIENCE_MS = 10_000;
const TIME_TO_SIGN_IN_MS = 600_000;

export type Claims = Record<string, unknown> & { sub: string };
export type ProviderAnswer = { next: string } & (
  { claims: Claims } | { cause: "invalid_state" | "provider_refused" | "provider_failed"; detail?: string }
);

/** The code flow with PKCE and a nonce. Its state is in an encrypted cookie, so any replica can finish it. */
export interface IdentityProvider {
  begin(redirectUri: string, next: string): Promise<{ url: string; cookies: Headers }>;
  finish(redirectUri: string, request: Request): Promise<{ answer: ProviderAnswer; cookies: Headers }>;
}

const saveState = createAuthEndpoint(
  "/save-state",
  { method: "POST", body: z.object({ callbackURL: z.string(), idTokenNonce: z.string().optional() }) },
  (endpoint) =>
    generateGenericState(endpoint, {
      ...endpoint.body,
      codeVerifier: generateRandomString(128),
      expiresAt: Date.now() + TIME_TO_SIGN_IN_MS,
    }),
);

const takeState = createAuthEndpoint(
  "/take-state",
  { method: "POST", body: z.object({ state: z.string() }) },
  (endpoint) => parseGenericState(endpoint, endpoint.body.state),
);

export function createIdentityProvider(database: Database, settings: Settings, oidc: OidcSettings): IdentityProvider {
  const options = { ...sharedOptions(settings), database: prismaAdapter(database.prisma, { provider: "postgresql" }) };
  const { api } = betterAuth({
    ...options,
    account: { storeStateStrategy: "cookie" },
    plugins: [{ id: "signalbox", endpoints: { saveState, takeState } }],
  });

  // Better Auth fetches the discovery document as it starts. That gets an instance of its own, made at the first
  // sign-in, so that a provider which is down holds up neither the server nor anyone's session.
  async function discover(): Promise<OAuthProvider> {
    const { issuer, clientId, clientSecret, scopes } = oidc;
    const discoveryUrl = `${issuer}/.well-known/openid-configuration`;
    const authentication = clientSecret ? "basic" : "post";
    const plugin = genericOAuth({
      config: [
        {
          providerId: "oidc",
          discoveryUrl,
          clientId,
          clientSecret,
          scopes,
          authentication,
          requireIdTokenVerification: true,
        },
      ],
    });
    const [found] = (await betterAuth({ ...options, plugins: [plugin] }).$context).socialProviders;
    if (!found) throw new Error(`${discoveryUrl} gave no usable discovery document`);
    if (found.issuer?.replace(/\/$/, "") !== issuer)
      throw new Error(`The provider calls itself ${found.issuer}, not ${issuer}`);
    return found;
  }
  let discovered: OAuthProvider | undefined;
  const provider = async (): Promise<OAuthProvider> => (discovered ??= await inTime(discover()));

  return {
    async begin(redirectURI, next) {
      const found = await provider();
      const idTokenNonce = generateIdTokenNonce(found);
      const { response, headers } = await api.saveState({
        body: { callbackURL: next, idTokenNonce },
        returnHeaders: true,
      });
      const url = await found.createAuthorizationURL({ ...response, idTokenNonce, redirectURI });
      return { url: url.href, cookies: headers };
    },
    async finish(redirectURI, { url, headers }) {
      const { state = "", code, iss, error } = Object.fromEntries(new URL(url).searchParams);
      const saved = await api.takeState({ body: { state }, headers, returnHeaders: true }).catch(() => null);
      if (!saved) return { answer: { next: "/", cause: "invalid_state" }, cookies: new Headers() };
      const { callbackURL: next, codeVerifier, idTokenNonce } = saved.response;
      const cookies = saved.headers;
      if (!code) return { answer: { next, cause: "provider_refused", detail: error }, cookies };
      try {
        const found = await provider();
        // RFC 9207.
        if (iss !== undefined && iss !== found.issuer) throw new Error("The answer is from another issuer");
        const claims = await inTime(claimsFor(found, oidc, { code, codeVerifier, redirectURI }, idTokenNonce));
        return { answer: { next, claims }, cookies };
      } catch (failure) {
        const detail = failure instanceof Error ? failure.message : JSON.stringify(failure);
        return { answer: { next, cause: "provider_failed", detail }, cookies };
      }
    },
  };
}

/** Providers differ on which claims go in the ID token, so the UserInfo endpoint is asked for those that it lacks. */
async function claimsFor(
  provider: OAuthProvider,
  { groupsClaim, verifiedClaim }: OidcSettings,
  grant: { code: string; codeVerifier: string; redirectURI: string },
  expectedIdTokenNonce: string | undefined,
): Promise<Claims> {
  const { idToken, accessToken } = (await provider.validateAuthorizationCode(grant)) ?? {};
  const verified = idToken && (await provider.getUserInfo({ idToken, accessToken, expectedIdTokenNonce }));
  if (!verified) throw new Error("The ID token is missing or not valid, or no email address was given");
  const claims = verified.data as Claims;
  if (groupsClaim in claims && verifiedClaim in claims) return claims;
  const more = (await provider.getUserInfo({ accessToken }))?.data as Claims | undefined;
  if (more?.sub !== claims.sub) return claims;
  // That an address is verified holds only for the address that it was said of.
  return more.email === claims.email ? { ...more, ...claims } : { [groupsClaim]: more[groupsClaim], ...claims };
}

function inTime<T>(work: Promise<T>): Promise<T> {
  const late = sleep(PATIENCE_MS, undefined, { ref: false }).then(() => {
    throw new Error(`The provider did not answer within ${PATIENCE_MS / 1000} s`);
  });
  return Promise.race([work, late]);
}
