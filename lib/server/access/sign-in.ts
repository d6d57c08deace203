import type { SignInOptions } from "../../contract/access";
import { PERSON_ROLES } from "../../core/actor";
import { sha256 } from "../../core/hash";
import { Refusal } from "../../core/refusal";
import { lockSystemStream, recordSystemEvent } from "../audit/system-events";
import type { Tx } from "../database/database";
import type { User } from "../database/generated/client";
import type { Services } from "../services";
import { actorOf } from "./users";

export const DEMO_PEOPLE = PERSON_ROLES.map((role) => ({ email: `${role}@example.com`, role }));

export function signInOptions({ settings }: Services): SignInOptions {
  return { demo_people: settings.demo ? DEMO_PEOPLE : null };
}

export async function signInWithPassword(services: Services, email: string, password: string): Promise<Headers> {
  const cookies = await services.sessions.startWithPassword(email, password);
  await services.database.transaction((tx) => recordSignIn(tx, { email: email.toLowerCase() }, "password"));
  return cookies;
}

export async function signInWithLink({ database, sessions }: Services, token: string): Promise<Headers> {
  const user = await database.transaction(async (tx) => {
    await lockSystemStream(tx);
    const [link] = await tx.query<{ user_id: string }>(
      `UPDATE credential SET revoked_at = now()
       WHERE hash = $1 AND kind = 'sign_in_link' AND revoked_at IS NULL AND expires_at > now() RETURNING user_id`,
      [sha256(token)],
    );
    if (!link) {
      const message = "This sign-in link has expired or was already used. An admin can issue a new one.";
      throw new Refusal("unauthenticated", "invalid_link", message);
    }
    return recordSignIn(tx, { id: link.user_id }, "link");
  });
  return sessions.start(user.id);
}

export async function signInToDemo(services: Services, email: string): Promise<Headers> {
  if (!signInOptions(services).demo_people?.some((person) => person.email === email)) {
    throw new Refusal("not_found", "not_found", "Only the people of `signalbox demo` can sign in this way.");
  }
  const user = await services.database.transaction((tx) => recordSignIn(tx, { email }, "demo"));
  return services.sessions.start(user.id);
}

async function recordSignIn(tx: Tx, where: { id: string } | { email: string }, method: string): Promise<User> {
  await lockSystemStream(tx);
  const user = await tx.prisma.user.update({ where, data: { signedInAt: new Date() } });
  await recordSystemEvent(tx, { actor: actorOf(user), type: "user.signed_in", data: { user_id: user.id, method } });
  return user;
}
