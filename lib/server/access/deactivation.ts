import type { UserView } from "../../contract/access";
import { recordSystemEvent } from "../audit/system-events";
import type { Tx } from "../database/database";
import { endAccess, endSessions, type Acting } from "./end-access";
import { lockedUser, PROVIDER_ACCOUNT, requireAnotherAdmin, userView } from "./users";

export async function deactivateUser(tx: Tx, acting: Acting, id: string): Promise<UserView> {
  const user = await lockedUser(tx, id);
  if (user.deactivatedAt) return userView(tx, id);
  await requireAnotherAdmin(tx, user);
  await tx.prisma.user.update({ where: { id }, data: { deactivatedAt: new Date() } });
  await recordSystemEvent(tx, { actor: acting.actor, type: "user.deactivated", data: { user_id: id } });
  await endAccess(tx, acting, id);
  // Ended, not only suspended: they must not come back with the person.
  await tx.query(
    "UPDATE standing_approval SET ends_at = now() - interval '1 millisecond' WHERE granted_by = $1 AND (ends_at IS NULL OR ends_at > now())",
    [id],
  );
  return userView(tx, id);
}

export async function reactivateUser(tx: Tx, { actor, changes }: Acting, id: string): Promise<UserView> {
  if (!(await lockedUser(tx, id)).deactivatedAt) return userView(tx, id);
  await tx.prisma.user.update({ where: { id }, data: { deactivatedAt: null } });
  await recordSystemEvent(tx, { actor, type: "user.reactivated", data: { user_id: id } });
  // A sign-in that raced with the deactivation may have left a session.
  await endSessions(tx, changes, id);
  // Someone who comes back often has a new account at the provider.
  await tx.prisma.account.deleteMany({ where: { userId: id, providerId: PROVIDER_ACCOUNT } });
  return userView(tx, id);
}
