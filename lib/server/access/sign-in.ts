import type { SignInOptions } from "../../contract/access";
import { PERSON_ROLES } from "../../core/actor";
import { sha256 } from "../../core/hash";
import { Refusal } from "../../core/refusal";
import { lockSystemStream, recordSystemEvent } from "../audit/system-events";
import type { Tx } from "../database/database";
import type { User } from "../database/generated/client";
import type { Services } from "../services";
import { countGuess, knownBrowserCookie, TooManyGuesses } from "./guesses";
import { passwordHash } from "./me";
import { recordRefusedSignIn, type SignInMethod } from "./refusals";
import { wrongCredentials } from "./sessions";
import { actorOf, type LinkKind } from "./users";

export const DEMO_PEOPLE = PERSON_ROLES.map((role) => ({ email: `${role}@example.com`, role }));

export function signInOptions({ settings: { demo, oidc } }: Services): SignInOptions {
  return { demo_people: demo ? DEMO_PEOPLE : null, ...(oidc && { single_sign_on: { name: oidc.name } }) };
}

/** An unknown address, a wrong password and a deactivated person get the same answer, for the same work. */
export async function signInWithPassword(
  services: Services,
  request: Request,
  email: string,
  password: string,
): Promise<Headers> {
  const { database, sessions, settings } = services;
  const user = email.includes("\0")
    ? null
    : await database.prisma.user.findFirst({ where: { email: email.toLowerCase() } });
  try {
    return await countGuess(services, request, email, async () => {
      const checked = user && (await passwordHash(database, user.id));
      const cookies = await sessions.startWithPassword(email, password);
      if (!user || user.deactivatedAt) throw wrongCredentials();
      await database.transaction(async (tx) => {
        await lockSystemStream(tx);
        // A session that began while the password was being changed would outlive the change.
        if ((await passwordHash(tx, user.id)) !== checked) throw wrongCredentials();
        await recordSignIn(tx, user, "password");
      });
      cookies.append("set-cookie", await knownBrowserCookie(settings, user.email));
      return cookies;
    });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const wrong = !user ? "unknown_person" : user.deactivatedAt ? "deactivated" : "wrong_password";
    const cause = error instanceof TooManyGuesses ? "throttled" : wrong;
    await recordRefusedSignIn(services, request, { user_id: user?.id ?? null, method: "password", cause });
    throw error;
  }
}

export async function signInWithLink(services: Services, request: Request, token: string): Promise<Headers> {
  await requireLink(services, request, "sign_in_link", token);
  const user = await services.database.transaction(async (tx) =>
    recordSignIn(tx, await spendLink(tx, "sign_in_link", token), "link"),
  );
  return startSession(services, user);
}

export async function signInToDemo(services: Services, email: string): Promise<Headers> {
  const { database } = services;
  const isOffered = signInOptions(services).demo_people?.some((person) => person.email === email);
  const user = isOffered && (await database.prisma.user.findFirst({ where: { email } }));
  if (!user) throw new Refusal("not_found", "not_found", "Only the people of `signalbox demo` can sign in this way.");
  return startSession(services, await database.transaction((tx) => recordSignIn(tx, user, "demo")));
}

export async function signOut({ database, sessions, changes }: Services, headers: Headers): Promise<Headers> {
  const session = await sessions.current(headers);
  if (session) {
    const { id, user } = session;
    await database.transaction(async (tx) => {
      await lockSystemStream(tx);
      if ((await tx.prisma.session.deleteMany({ where: { id } })).count === 0) return;
      await recordSystemEvent(tx, { actor: actorOf(user), type: "user.signed_out", data: { user_id: user.id } });
      tx.afterCommit(() => changes.announceAccessEnded());
    });
  }
  return sessions.end(headers);
}

/** Looks before any lock is taken, so that a stranger's tokens cannot hold up the log. */
export async function requireLink(services: Services, request: Request, kind: LinkKind, token: string): Promise<void> {
  const link = await services.database.prisma.credential.findFirst({ where: { hash: sha256(token), kind } });
  if (link?.expiresAt && link.expiresAt > new Date() && !link.revokedAt) return;
  const method = kind === "reset_link" ? "reset" : "link";
  await recordRefusedSignIn(services, request, { user_id: link?.userId ?? null, method, cause: "invalid_link" });
  throw invalidLink();
}

export async function spendLink(tx: Tx, kind: LinkKind, token: string): Promise<User> {
  await lockSystemStream(tx);
  const [link] = await tx.query<{ user_id: string }>(
    `UPDATE credential SET revoked_at = now()
     WHERE hash = $1 AND kind = $2 AND revoked_at IS NULL AND expires_at > now() RETURNING user_id`,
    [sha256(token), kind],
  );
  if (!link) throw invalidLink();
  return tx.prisma.user.findFirstOrThrow({ where: { id: link.user_id } });
}

export async function recordSignIn(tx: Tx, { id }: User, method: SignInMethod): Promise<User> {
  await lockSystemStream(tx);
  const user = await tx.prisma.user.update({ where: { id }, data: { signedInAt: new Date() } });
  if (user.deactivatedAt) throw new Refusal("unauthenticated", "deactivated", "This person is deactivated.");
  await recordSystemEvent(tx, { actor: actorOf(user), type: "user.signed_in", data: { user_id: id, method } });
  return user;
}

export async function startSession({ sessions, settings }: Services, user: User): Promise<Headers> {
  const cookies = await sessions.start(user.id);
  cookies.append("set-cookie", await knownBrowserCookie(settings, user.email));
  return cookies;
}

function invalidLink(): Refusal {
  const message = "This link has expired or was already used. An admin can issue a new one.";
  return new Refusal("unauthenticated", "invalid_link", message);
}
