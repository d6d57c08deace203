import { randomUUID } from "node:crypto";
import { hashPassword, verifyPassword } from "better-auth/crypto";
import type { z } from "zod";
import type { IssuedLink, Me, passwordBody } from "../../contract/access";
import type { Actor } from "../../core/actor";
import { invalid, Refusal } from "../../core/refusal";
import { lockSystemStream, recordSystemEvent } from "../audit/system-events";
import type { Queryable, Tx } from "../database/database";
import type { Context } from "../http/route";
import type { Services } from "../services";
import type { Settings } from "../settings";
import { revokeAllOf } from "./credentials";
import { endSessions } from "./end-access";
import { countGuess } from "./guesses";
import { describeMe, passwordHash, usesProvider } from "./me";
import { recordSignIn, requireLink, spendLink, startSession } from "./sign-in";
import { actorOf, issueLink, lockedUser, PASSWORD_ACCOUNT, requireActive, userView } from "./users";

/** Ends the person's other sessions too, since a password is often changed because it has leaked. */
export async function setPassword(context: Context, body: z.infer<typeof passwordBody>, request: Request): Promise<Me> {
  const { actor, database, sessions } = context;
  if (actor.type !== "user") throw new Refusal("forbidden", "forbidden", "Only a person has a password.");
  const hash = await passwordHash(database, actor.id);
  if (hash !== null) {
    await countGuess(context, request, actor.name, async () => {
      if (await verifyPassword({ hash, password: body.current_password ?? "" })) return;
      const message = "The current password is missing or wrong.";
      throw invalid("wrong_password", [{ code: "wrong_password", path: "/current_password", message }]);
    });
  }
  const password = await hashPassword(body.password);
  const session = await sessions.current(request.headers);
  return context.commit(async (tx) => {
    await savePassword(tx, context, actor, password, session?.id);
    return describeMe(tx, context);
  });
}

/** Until the link is used, the old password and the person's sessions go on working. */
export async function issueResetLink(
  tx: Tx,
  { actor, settings }: Context,
  userId: string,
  url: string,
): Promise<IssuedLink> {
  requireActive(await lockedUser(tx, userId));
  await requireOwnPassword(tx, settings, userId);
  await revokeAllOf(tx, actor, userId, ["reset_link"]);
  return { user: await userView(tx, userId), link: await issueLink(tx, actor, "reset_link", userId, url) };
}

export async function resetPassword(
  services: Services,
  request: Request,
  token: string,
  password: string,
): Promise<Headers> {
  await requireLink(services, request, "reset_link", token);
  const hash = await hashPassword(password);
  const user = await services.database.transaction(async (tx) => {
    const owner = await spendLink(tx, "reset_link", token);
    await savePassword(tx, services, actorOf(owner), hash);
    return recordSignIn(tx, owner, "reset");
  });
  return startSession(services, user);
}

async function savePassword(
  tx: Tx,
  services: Services,
  actor: Actor,
  password: string,
  keptSessionId?: string,
): Promise<void> {
  const userId = actor.id;
  await lockSystemStream(tx);
  await requireOwnPassword(tx, services.settings, userId);
  await recordSystemEvent(tx, { actor, type: "user.password_set", data: { user_id: userId } });
  await tx.prisma.account.upsert({
    where: { userId_providerId: { userId, providerId: PASSWORD_ACCOUNT } },
    create: { id: randomUUID(), userId, providerId: PASSWORD_ACCOUNT, accountId: userId, password },
    update: { password },
  });
  await revokeAllOf(tx, actor, userId, ["reset_link"]);
  await endSessions(tx, services.changes, userId, keptSessionId);
}

/** A password would let someone in after the provider had taken them out of their groups. */
async function requireOwnPassword(db: Queryable, settings: Settings, userId: string): Promise<void> {
  if (!(await usesProvider(db, settings, userId))) return;
  throw new Refusal("conflict", "uses_single_sign_on", "A person who uses single sign-on has no password here.");
}
