import { randomUUID } from "node:crypto";
import { z } from "zod";
import type { AddedUser, addUserBody, UserView } from "../../contract/access";
import type { Page, pageQuery } from "../../contract/common";
import type { Actor, PersonRole } from "../../core/actor";
import { lockSystemStream, recordSystemEvent } from "../audit/system-events";
import type { Queryable, Tx } from "../database/database";
import type { User } from "../database/generated/client";
import { decodeCursor, toPage } from "../http/cursor";
import { issueCredential } from "./credentials";

const LINK_LIFE_MS = 24 * 3_600_000;

/** `url` is where the console is reached, for the link. */
export async function addUser(
  tx: Tx,
  actor: Actor,
  { email, role, token }: z.infer<typeof addUserBody>,
  url: string,
): Promise<AddedUser> {
  const user = await saveUser(tx, actor, email, role);
  return {
    user: viewOf(user),
    token: token ? await issueCredential(tx, actor, { kind: "api_token", userId: user.id }) : null,
    sign_in_link: token ? null : await issueSignInLink(tx, actor, user.id, url),
  };
}

/** Adds a person, or gives this role to one who is known. */
export async function saveUser(tx: Tx, actor: Actor, address: string, role: PersonRole): Promise<User> {
  await lockSystemStream(tx);
  const email = address.toLowerCase();
  const known = await tx.prisma.user.findFirst({ where: { email } });
  if (known?.role === role) return known;
  if (known) {
    const data = { user_id: known.id, email, role, previous_role: known.role };
    await recordSystemEvent(tx, { actor, type: "user.role_changed", data });
    return tx.prisma.user.update({ where: { email }, data: { role } });
  }
  const user = await tx.prisma.user.create({ data: { id: randomUUID(), name: email, email, role } });
  await recordSystemEvent(tx, { actor, type: "user.added", data: { user_id: user.id, email, role } });
  return user;
}

/** The token stands in the fragment, which a browser sends to no server and so to no log. */
export async function issueSignInLink(tx: Tx, actor: Actor, userId: string, url: string): Promise<string> {
  const expiresAt = new Date(Date.now() + LINK_LIFE_MS);
  return `${url}/sign-in#token=${await issueCredential(tx, actor, { kind: "sign_in_link", userId, expiresAt })}`;
}

export async function listUsers(
  { prisma }: Queryable,
  { limit, cursor }: z.infer<typeof pageQuery>,
): Promise<Page<UserView>> {
  const [after] = cursor ? decodeCursor(cursor, z.tuple([z.string()])) : [""];
  const rows = await prisma.user.findMany({
    where: { email: { gt: after } },
    orderBy: { email: "asc" },
    take: limit + 1,
  });
  return toPage(rows, limit, (user) => [user.email], viewOf);
}

export function actorOf({ id, email, role }: Pick<User, "id" | "email" | "role">): Actor {
  return { type: "user", id, name: email, role: role as PersonRole };
}

function viewOf({ id, email, role, createdAt }: User): UserView {
  return { id, email, role: role as PersonRole, created_at: createdAt.toISOString() };
}
