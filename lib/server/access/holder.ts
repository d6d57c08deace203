import { setImmediate as nextTurn } from "node:timers/promises";
import type { Actor } from "../../core/actor";
import type { Database } from "../database/database";

const HOLDER = `
  SELECT CASE WHEN agent.id IS NULL THEN 'user' ELSE 'agent' END AS type, coalesce(agent.id, person.id) AS id,
    coalesce(agent.name, person.email) AS name, coalesce(person.role, 'agent') AS role
  FROM credential
  LEFT JOIN agent ON agent.id = credential.agent_id
  LEFT JOIN person ON person.id = credential.user_id
  WHERE hash = $1 AND kind IN ('agent_key', 'api_token') AND revoked_at IS NULL
    AND (expires_at IS NULL OR expires_at > now()) AND person.deactivated_at IS NULL`;

const unsent = new WeakMap<Database, Map<string, Promise<Actor[]>>>();

/**
 * Whom a key or token stands for, by its hash. Requests that arrive together share a lookup. None joins one that has
 * been sent, so a revocation holds for every request after it.
 */
export async function holderOf(database: Database, hash: string): Promise<Actor | undefined> {
  const lookups = unsent.get(database) ?? new Map<string, Promise<Actor[]>>();
  const lookup =
    lookups.get(hash) ??
    nextTurn().then(() => {
      lookups.delete(hash);
      return database.direct.query<Actor>(HOLDER, [hash]);
    });
  unsent.set(database, lookups.set(hash, lookup));
  return (await lookup)[0];
}
