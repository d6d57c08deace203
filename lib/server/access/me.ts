import type { Me } from "../../contract/access";
import type { Queryable } from "../database/database";
import type { Context } from "../http/route";
import type { Settings } from "../settings";
import { currentPolicy } from "./policy";
import { PASSWORD_ACCOUNT, PROVIDER_ACCOUNT } from "./users";

export async function describeMe(db: Queryable, { actor, settings }: Context): Promise<Me> {
  const { version, two_person_rule, checks } = await currentPolicy(db);
  return {
    actor,
    has_password: (await passwordHash(db, actor.id)) !== null,
    single_sign_on: await usesProvider(db, settings, actor.id),
    model: settings.model?.name ?? null,
    policy: { version, two_person_rule, checks },
  };
}

export async function passwordHash({ prisma }: Queryable, userId: string): Promise<string | null> {
  return (await prisma.account.findFirst({ where: { userId, providerId: PASSWORD_ACCOUNT } }))?.password ?? null;
}

export async function usesProvider({ prisma }: Queryable, { oidc }: Settings, userId: string): Promise<boolean> {
  return oidc !== null && (await prisma.account.count({ where: { userId, providerId: PROVIDER_ACCOUNT } })) > 0;
}
