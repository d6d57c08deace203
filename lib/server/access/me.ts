import { randomUUID } from "node:crypto";
import { hashPassword, verifyPassword } from "better-auth/crypto";
import type { z } from "zod";
import type { Me, passwordBody } from "../../contract/access";
import { invalid, Refusal } from "../../core/refusal";
import { recordSystemEvent } from "../audit/system-events";
import type { Queryable } from "../database/database";
import type { Context } from "../http/route";
import { currentPolicy } from "./policy";

/** Better Auth's name for an account that is a password. */
const providerId = "credential";

export async function describeMe(db: Queryable, { actor, settings }: Context): Promise<Me> {
  const { version, two_person_rule, checks } = await currentPolicy(db);
  return {
    actor,
    has_password: (await passwordHash(db, actor.id)) !== null,
    model: settings.model?.name ?? null,
    policy: { version, two_person_rule, checks },
  };
}

/** Ends the person's other sessions too, since a password is often changed because it has leaked. */
export async function setPassword(context: Context, body: z.infer<typeof passwordBody>, headers: Headers): Promise<Me> {
  const { actor, database, sessions } = context;
  if (actor.type !== "user") throw new Refusal("forbidden", "forbidden", "Only a person has a password.");
  const userId = actor.id;
  const hash = await passwordHash(database, userId);
  if (hash !== null && !(await verifyPassword({ hash, password: body.current_password ?? "" }))) {
    const message = "The current password is missing or wrong.";
    throw invalid("wrong_password", [{ code: "wrong_password", path: "/current_password", message }]);
  }
  const password = await hashPassword(body.password);
  const session = await sessions.current(headers);
  return context.commit(async (tx) => {
    await recordSystemEvent(tx, { actor, type: "user.password_set", data: { user_id: userId } });
    await tx.prisma.account.upsert({
      where: { userId_providerId: { userId, providerId } },
      create: { id: randomUUID(), userId, providerId, accountId: userId, password },
      update: { password },
    });
    await tx.prisma.session.deleteMany({ where: { userId, id: { not: session?.id } } });
    return describeMe(tx, context);
  });
}

async function passwordHash({ prisma }: Queryable, userId: string): Promise<string | null> {
  return (await prisma.account.findFirst({ where: { userId, providerId } }))?.password ?? null;
}
