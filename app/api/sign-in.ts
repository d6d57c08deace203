import { z } from "zod";
import { resetPasswordBody, signInOptionsSchema } from "../../lib/contract/access";
import { withRetryAfter } from "../../lib/server/access/guesses";
import { resetPassword } from "../../lib/server/access/passwords";
import {
  signInOptions,
  signInToDemo,
  signInWithLink,
  signInWithPassword,
  signOut,
} from "../../lib/server/access/sign-in";
import { beginSingleSignOn, finishSingleSignOn, type Redirect } from "../../lib/server/access/single-sign-on";
import { jsonResponse } from "../../lib/server/http/responses";
import { route } from "../../lib/server/http/route";

const doneSchema = z.object({ ok: z.literal(true) });

function withCookies(from: Headers): Response {
  const response = jsonResponse(200, { ok: true });
  for (const cookie of from.getSetCookie()) response.headers.append("set-cookie", cookie);
  return response;
}

function redirect({ location, cookies }: Redirect): Response {
  const headers = new Headers({ location, "cache-control": "no-store" });
  for (const cookie of cookies) headers.append("set-cookie", cookie);
  return new Response(null, { status: 303, headers });
}

export const signInRoutes = [
  route({
    method: "GET",
    path: "/options",
    summary: "See how one may sign in",
    roles: "public",
    response: signInOptionsSchema,
    handle: ({ context }) => signInOptions(context),
  }),
  route({
    method: "POST",
    path: "/sign-in/email",
    summary: "Sign in with a password",
    roles: "public",
    body: z.object({ email: z.string().trim(), password: z.string() }),
    response: doneSchema,
    handle: ({ body, context, request }) =>
      signInWithPassword(context, request, body.email, body.password).then(withCookies, withRetryAfter),
  }),
  route({
    method: "POST",
    path: "/sign-in/link",
    summary: "Sign in with the token of a one-time link",
    roles: "public",
    body: z.object({ token: z.string() }),
    response: doneSchema,
    handle: ({ body, context, request }) => signInWithLink(context, request, body.token).then(withCookies),
  }),
  route({
    method: "POST",
    path: "/reset-password",
    summary: "Set a new password with the token of a reset link, and sign in",
    roles: "public",
    body: resetPasswordBody,
    response: doneSchema,
    handle: ({ body, context, request }) =>
      resetPassword(context, request, body.token, body.password).then(withCookies),
  }),
  route({
    method: "GET",
    path: "/oidc/start",
    summary: "Go to the identity provider, to come back to the console's page `next`",
    roles: "public",
    query: z.object({ next: z.string().default("/") }),
    response: z.never(),
    status: 303,
    handle: ({ query, context, request }) => beginSingleSignOn(context, request, query.next).then(redirect),
  }),
  route({
    method: "GET",
    path: "/oidc/callback",
    summary: "Come back from the identity provider",
    roles: "public",
    response: z.never(),
    status: 303,
    handle: ({ context, request }) => finishSingleSignOn(context, request).then(redirect),
  }),
  route({
    method: "POST",
    path: "/demo",
    summary: "Become one of the demo's people",
    roles: "public",
    body: z.object({ email: z.string() }),
    response: doneSchema,
    handle: ({ body, context }) => signInToDemo(context, body.email).then(withCookies),
  }),
  route({
    method: "POST",
    path: "/sign-out",
    summary: "End this session",
    roles: "public",
    response: doneSchema,
    handle: ({ context, request }) => signOut(context, request.headers).then(withCookies),
  }),
];
