import { randomUUID } from "node:crypto";
import { z } from "zod";
import type { AddedUser, addUserBody, UserView } from "../../contract/access";
import type { Page, pageQuery } from "../../contract/common";
import type { Actor, PersonRole } from "../../core/actor";
import { invalid, Refusal } from "../../core/refusal";
import { lockSystemStream, recordSystemEvent } from "../audit/system-events";
import type { Queryable, Tx } from "../database/database";
import type { Account, User } from "../database/generated/client";
import { decodeCursor, toPage } from "../http/cursor";
import { expiryFrom, issueCredential } from "./credentials";

const LINK_LIFE_MS = 24 * 3_600_000;
const LINK_PARAMETERS = { sign_in_link: "token", reset_link: "reset" };
export type LinkKind = keyof typeof LINK_PARAMETERS;

/** Better Auth's name for an account that is a password. */
export const PASSWORD_ACCOUNT = "credential";
export const PROVIDER_ACCOUNT = "oidc";
const withProviderAccount = { accounts: { where: { providerId: PROVIDER_ACCOUNT } } };

/** `url` is where the console is reached, for the link. */
export async function addUser(
  tx: Tx,
  actor: Actor,
  { email, role, token, expires_at }: z.infer<typeof addUserBody>,
  url: string,
): Promise<AddedUser> {
  if (expires_at && !token) {
    const message = "/expires_at: Only an API token takes an expiry. A sign-in link works for 24 hours";
    throw invalid("invalid_body", [{ code: "invalid_field", path: "/expires_at", message }]);
  }
  const expiresAt = expiryFrom(expires_at);
  const { id: userId } = await saveUser(tx, actor, email, role);
  return {
    user: await userView(tx, userId),
    token: token ? await issueCredential(tx, actor, { kind: "api_token", userId, expiresAt }) : null,
    sign_in_link: token ? null : await issueLink(tx, actor, "sign_in_link", userId, url),
  };
}

export async function setRole(tx: Tx, actor: Actor, id: string, role: PersonRole): Promise<UserView> {
  await saveUser(tx, actor, (await lockedUser(tx, id)).email, role);
  return userView(tx, id);
}

/** Adds a person, or gives this role to one who is known. */
export async function saveUser(tx: Tx, actor: Actor, address: string, role: PersonRole): Promise<User> {
  await lockSystemStream(tx);
  const email = address.toLowerCase();
  const known = await tx.prisma.user.findFirst({ where: { email } });
  if (known) {
    if (requireActive(known).role === role) return known;
    // The command line and the identity provider can always make another admin.
    if (actor.type === "user") await requireAnotherAdmin(tx, known);
    const data = { user_id: known.id, email, role, previous_role: known.role };
    await recordSystemEvent(tx, { actor, type: "user.role_changed", data });
    return tx.prisma.user.update({ where: { email }, data: { role } });
  }
  const user = await tx.prisma.user.create({ data: { id: randomUUID(), name: email, email, role } });
  await recordSystemEvent(tx, { actor, type: "user.added", data: { user_id: user.id, email, role } });
  return user;
}

/** The token stands in the fragment, which a browser sends to no server and so to no log. */
export async function issueLink(tx: Tx, actor: Actor, kind: LinkKind, userId: string, url: string): Promise<string> {
  const token = await issueCredential(tx, actor, { kind, userId, expiresAt: new Date(Date.now() + LINK_LIFE_MS) });
  return `${url}/sign-in#${LINK_PARAMETERS[kind]}=${token}`;
}

export async function lockedUser(tx: Tx, id: string): Promise<User> {
  await lockSystemStream(tx);
  const user = await tx.prisma.user.findFirst({ where: { id } });
  if (!user) throw new Refusal("not_found", "unknown_user", `Nobody has the id ${id}.`);
  return user;
}

export function requireActive(user: User): User {
  if (!user.deactivatedAt) return user;
  throw new Refusal("conflict", "deactivated", `${user.email} is deactivated. Reactivate them first.`);
}

/** An admin who was invited and never came is no way back in, and so does not count. */
export async function requireAnotherAdmin(tx: Tx, { id, email }: User): Promise<void> {
  const admins = await tx.query<{ id: string }>(
    `SELECT id FROM person WHERE role = 'admin' AND deactivated_at IS NULL AND (signed_in_at IS NOT NULL OR EXISTS (
       SELECT FROM credential WHERE user_id = person.id AND kind = 'api_token' AND revoked_at IS NULL
         AND (expires_at IS NULL OR expires_at > now())))`,
  );
  if (admins.length !== 1 || admins[0]?.id !== id) return;
  throw new Refusal("conflict", "last_admin", `${email} is the last admin. Another must have signed in first.`);
}

export async function userView({ prisma }: Queryable, id: string): Promise<UserView> {
  return viewOf(await prisma.user.findFirstOrThrow({ where: { id }, include: withProviderAccount }));
}

export async function listUsers(
  { prisma }: Queryable,
  { limit, cursor }: z.infer<typeof pageQuery>,
  only: { deactivatedAt?: null } = {},
): Promise<Page<UserView>> {
  const [after] = cursor ? decodeCursor(cursor, z.tuple([z.string()])) : [""];
  const rows = await prisma.user.findMany({
    where: { email: { gt: after }, ...only },
    orderBy: { email: "asc" },
    take: limit + 1,
    include: withProviderAccount,
  });
  return toPage(rows, limit, (user) => [user.email], viewOf);
}

export function actorOf({ id, email, role }: Pick<User, "id" | "email" | "role">): Actor {
  return { type: "user", id, name: email, role: role as PersonRole };
}

function viewOf(user: User & { accounts: Account[] }): UserView {
  return {
    id: user.id,
    email: user.email,
    role: user.role as PersonRole,
    created_at: user.createdAt.toISOString(),
    signed_in_at: user.signedInAt?.toISOString() ?? null,
    deactivated_at: user.deactivatedAt?.toISOString() ?? null,
    single_sign_on: user.accounts.length > 0,
  };
}
