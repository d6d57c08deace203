import { SYSTEM } from "../../core/actor";
import { lockSystemStream } from "../audit/system-events";
import type { Services } from "../services";
import { issueLink, saveUser } from "./users";

/** Adds the first admin to a store with no people, and gives a new link for them until someone has signed in. */
export async function firstAdminLink({ database, settings }: Services, url: string): Promise<string | null> {
  return database.transaction(async (tx) => {
    await lockSystemStream(tx);
    const { user } = tx.prisma;
    if (await user.findFirst({ where: { signedInAt: { not: null } } })) return null;
    const admin = (await user.findFirst())
      ? await user.findFirst({ where: { email: settings.adminEmail, role: "admin", deactivatedAt: null } })
      : await saveUser(tx, SYSTEM, settings.adminEmail, "admin");
    return admin && issueLink(tx, SYSTEM, "sign_in_link", admin.id, url);
  });
}
