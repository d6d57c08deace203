import type { Actor } from "../../core/actor";
import type { Changes } from "../changes/changes";
import type { Tx } from "../database/database";
import { revokeAllOf } from "./credentials";

/** Who makes a change, and the way to tell every replica of it. */
export interface Acting {
  actor: Actor;
  changes: Changes;
}

/** The person's streams end with their sessions. */
export async function endSessions(tx: Tx, changes: Changes, userId: string, exceptId?: string): Promise<void> {
  await tx.prisma.session.deleteMany({ where: { userId, id: { not: exceptId } } });
  tx.afterCommit(() => changes.announceAccessEnded());
}

export async function endAccess(tx: Tx, { actor, changes }: Acting, userId: string): Promise<void> {
  await revokeAllOf(tx, actor, userId, ["api_token", "sign_in_link", "reset_link"]);
  await endSessions(tx, changes, userId);
}
