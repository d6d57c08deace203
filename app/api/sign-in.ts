import { z } from "zod";
import { signInOptionsSchema } from "../../lib/contract/access";
import { signInOptions, signInToDemo, signInWithLink, signInWithPassword } from "../../lib/server/access/sign-in";
import { jsonResponse } from "../../lib/server/http/responses";
import { route } from "../../lib/server/http/route";

const doneSchema = z.object({ ok: z.literal(true) });

function withCookies(from: Headers): Response {
  const response = jsonResponse(200, { ok: true });
  for (const cookie of from.getSetCookie()) response.headers.append("set-cookie", cookie);
  return response;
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
    handle: ({ body, context }) => signInWithPassword(context, body.email, body.password).then(withCookies),
  }),
  route({
    method: "POST",
    path: "/sign-in/link",
    summary: "Sign in with the token of a one-time link",
    roles: "public",
    body: z.object({ token: z.string() }),
    response: doneSchema,
    handle: ({ body, context }) => signInWithLink(context, body.token).then(withCookies),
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
    handle: ({ context, request }) => context.sessions.end(request.headers).then(withCookies),
  }),
];
