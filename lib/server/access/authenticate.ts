import type { Actor } from "../../core/actor";
import { sha256 } from "../../core/hash";
import { Refusal } from "../../core/refusal";
import type { Services } from "../services";
import { requireSameOrigin } from "./same-origin";
import { actorOf } from "./users";

/** Whoever can read the data folder, or connect to the database. */
const COMMAND_LINE: Actor = { type: "system", id: "command-line", name: "Command line", role: "admin" };

const BEARER = /^Bearer /i;

const HOLDER = `
  SELECT CASE WHEN agent.id IS NULL THEN 'user' ELSE 'agent' END AS type, coalesce(agent.id, person.id) AS id,
    coalesce(agent.name, person.email) AS name, coalesce(person.role, 'agent') AS role
  FROM credential
  LEFT JOIN agent ON agent.id = credential.agent_id
  LEFT JOIN person ON person.id = credential.user_id
  WHERE hash = $1 AND kind IN ('agent_key', 'api_token') AND revoked_at IS NULL
    AND (expires_at IS NULL OR expires_at > now()) AND person.deactivated_at IS NULL`;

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
    const [holder] = await services.database.direct.query<Actor>(HOLDER, [hash]);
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
