import { z } from "zod";
import type { Invitation, IssuedLink, UserView } from "../../contract/access";
import type { Page, pageQuery } from "../../contract/common";
import type { Actor, PersonRole } from "../../core/actor";
import { Refusal } from "../../core/refusal";
import type { Queryable, Tx } from "../database/database";
import { decodeCursor, toPage } from "../http/cursor";
import { revokeAllOf } from "./credentials";
import { issueLink, lockedUser, requireActive, userView } from "./users";

interface Row {
  user_id: string;
  email: string;
  role: PersonRole;
  sent_at: Date;
  expires_at: Date;
}

/** People who were given a sign-in link and have never signed in. One that has expired stays, to be sent again. */
export async function listInvitations(
  db: Queryable,
  { limit, cursor }: z.infer<typeof pageQuery>,
): Promise<Page<Invitation>> {
  const [after] = cursor ? decodeCursor(cursor, z.tuple([z.string()])) : [""];
  const rows = await db.query<Row>(
    `SELECT user_id, email, role, max(credential.created_at) AS sent_at, max(expires_at) AS expires_at
     FROM person JOIN credential ON user_id = person.id
     WHERE signed_in_at IS NULL AND kind = 'sign_in_link' AND revoked_at IS NULL AND email > $1
     GROUP BY user_id, email, role ORDER BY email LIMIT $2::int`,
    [after, limit + 1],
  );
  return toPage(
    rows,
    limit,
    (row) => [row.email],
    (row) => ({ ...row, sent_at: row.sent_at.toISOString(), expires_at: row.expires_at.toISOString() }),
  );
}

export async function resendInvitation(tx: Tx, actor: Actor, userId: string, url: string): Promise<IssuedLink> {
  const user = await revokeInvitation(tx, actor, userId);
  return { user, link: await issueLink(tx, actor, "sign_in_link", userId, url) };
}

export async function revokeInvitation(tx: Tx, actor: Actor, userId: string): Promise<UserView> {
  const user = requireActive(await lockedUser(tx, userId));
  if (user.signedInAt) {
    const message = `${user.email} has already signed in. To keep them out, deactivate them.`;
    throw new Refusal("conflict", "invitation_accepted", message);
  }
  await revokeAllOf(tx, actor, userId, ["sign_in_link", "reset_link"]);
  return userView(tx, userId);
}
