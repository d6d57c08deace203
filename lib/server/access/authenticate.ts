import type { Actor } from "../../core/actor";
import { sha256 } from "../../core/hash";
import { Refusal } from "../../core/refusal";
import type { Services } from "../services";
import { holderOf } from "./holder";
import { requireSameOrigin } from "./same-origin";
import { actorOf } from "./users";

/** Whoever can read the data folder, or connect to the database. */
const COMMAND_LINE: Actor = { type: "system", id: "command-line", name: "Command line", role: "admin" };

const BEARER = /^Bearer /i;

export async function authenticate(request: Request, services: Services, ownerToken: string): Promise<Actor> {
  const actor = await callerOf(request.headers, services, ownerToken);
  // A page of another site can make a browser send its cookie, but not a token.
  if (bearerToken(request.headers) === undefined) requireSameOrigin(request, services.settings);
  return actor;
}

export function bearerToken(headers: Headers): string | undefined {
  const authorization = headers.get("authorization") ?? "";
  return BEARER.test(authorization) ? authorization.slice("Bearer ".length).trim() : undefined;
}

export async function callerOf(headers: Headers, services: Services, ownerToken: string): Promise<Actor> {
  const token = bearerToken(headers);
  if (token !== undefined) {
    const hash = sha256(token);
    if (hash === sha256(ownerToken)) return COMMAND_LINE;
    const holder = await holderOf(services.database, hash);
    if (!holder)
      throw new Refusal(
        "unauthenticated",
        "invalid_token",
        "This key or token is unknown, has expired or was revoked.",
      );
    return holder;
  }
  const signedIn = await services.sessions.current(headers);
  if (!signedIn) {
    throw new Refusal("unauthenticated", "unauthenticated", "Sign in, or send the header Authorization: Bearer TOKEN.");
  }
  return actorOf(signedIn.user);
}
