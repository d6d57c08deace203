import { randomUUID } from "node:crypto";
import { addUserBody, type SingleSignOnFailure } from "../../contract/access";
import { SYSTEM, type PersonRole } from "../../core/actor";
import { Refusal } from "../../core/refusal";
import { lockSystemStream } from "../audit/system-events";
import type { Queryable, Tx } from "../database/database";
import type { User } from "../database/generated/client";
import type { Services } from "../services";
import type { OidcSettings } from "../settings";
import { revokeAllOf } from "./credentials";
import { endAccess, endSessions } from "./end-access";
import type { Claims, IdentityProvider } from "./identity-provider";
import { recordRefusedSignIn } from "./refusals";
import { consoleUrl } from "./same-origin";
import { recordSignIn, startSession } from "./sign-in";
import { PASSWORD_ACCOUNT, PROVIDER_ACCOUNT, saveUser } from "./users";

const CALLBACK_PATH = "/api/auth/oidc/callback";
/** It travels in a cookie, and a browser drops one of over 4 KB. */
const LONGEST_NEXT = 1000;
/** Someone in the groups of several roles gets the first. */
const ROLES_BY_RANK: PersonRole[] = ["admin", "reviewer", "operator", "auditor"];

export interface Redirect {
  location: string;
  cookies: string[];
}

type Admitted = { email: string; role: PersonRole; accountId: string };
type Refused = { cause: SingleSignOnFailure; userId: string | null };

export async function beginSingleSignOn(services: Services, request: Request, next: string): Promise<Redirect> {
  const url = consoleUrl(services.settings, request);
  const { provider } = configured(services);
  try {
    const begun = await provider.begin(url + CALLBACK_PATH, next.length > LONGEST_NEXT ? "/" : next);
    return { location: begun.url, cookies: begun.cookies.getSetCookie() };
  } catch (error) {
    services.log.warn(`Single sign-on could not begin: ${String(error)}`);
    return { location: signInPage(url, "provider_failed", next), cookies: [] };
  }
}

export async function finishSingleSignOn(services: Services, request: Request): Promise<Redirect> {
  const url = consoleUrl(services.settings, request);
  const { provider, oidc } = configured(services);
  const { answer, cookies } = await provider.finish(url + CALLBACK_PATH, request);
  if ("detail" in answer) services.log.warn(`Single sign-on failed: ${answer.detail}`);
  const outcome =
    "claims" in answer ? await admit(services, oidc, answer.claims) : { cause: answer.cause, userId: null };
  if ("cause" in outcome) {
    await recordRefusedSignIn(services, request, { user_id: outcome.userId, method: "oidc", cause: outcome.cause });
    return { location: signInPage(url, outcome.cause, answer.next), cookies: cookies.getSetCookie() };
  }
  const session = await startSession(services, outcome);
  // The path follows our own origin, so it can name no other site.
  const location = new URL(url + (answer.next.startsWith("/") ? answer.next : "/")).href;
  return { location, cookies: [...session.getSetCookie(), ...cookies.getSetCookie()] };
}

async function admit(services: Services, oidc: OidcSettings, claims: Claims): Promise<User | Refused> {
  const { database, changes } = services;
  // A stranger is turned away before the log's lock is taken.
  const first = await judge(database, oidc, claims);
  if ("cause" in first && (first.cause !== "no_group" || first.userId === null)) return first;
  return database.transaction(async (tx) => {
    await lockSystemStream(tx);
    const verdict = await judge(tx, oidc, claims);
    if (!("cause" in verdict)) return signIn(tx, services, verdict);
    if (verdict.cause === "no_group" && verdict.userId) await endAccess(tx, { actor: SYSTEM, changes }, verdict.userId);
    return verdict;
  });
}

/** A person is known by issuer and subject. The address counts only at their first sign-in, and only if verified. */
async function judge({ prisma }: Queryable, oidc: OidcSettings, claims: Claims): Promise<Admitted | Refused> {
  const groups = [claims[oidc.groupsClaim]].flat();
  const role = ROLES_BY_RANK.find((each) => oidc.groups[each].some((group) => groups.includes(group)));
  const accountId = `${oidc.issuer} ${claims.sub}`;
  const known = await prisma.user.findFirst({
    where: { accounts: { some: { providerId: PROVIDER_ACCOUNT, accountId } } },
  });
  if (known?.deactivatedAt) return { cause: "deactivated", userId: known.id };
  if (!role) return { cause: "no_group", userId: known?.id ?? null };
  if (known) return { email: known.email, role, accountId };

  const email = addUserBody.shape.email.safeParse(claims.email).data?.toLowerCase();
  if (!email) return { cause: "unverified_email", userId: null };
  const owner = await prisma.user.findFirst({ where: { email }, include: { accounts: true } });
  const userId = owner?.id ?? null;
  if (![true, "true"].includes(claims[oidc.verifiedClaim] as string)) return { cause: "unverified_email", userId };
  if (owner?.deactivatedAt) return { cause: "deactivated", userId };
  if (owner?.accounts.some((each) => each.accountId.startsWith(`${oidc.issuer} `)))
    return { cause: "other_account", userId };
  return { email, role, accountId };
}

async function signIn(tx: Tx, { changes }: Services, { email, role, accountId }: Admitted): Promise<User> {
  const user = await saveUser(tx, SYSTEM, email, role);
  const userId = user.id;
  await tx.prisma.account.upsert({
    where: { userId_providerId: { userId, providerId: PROVIDER_ACCOUNT } },
    create: { id: randomUUID(), userId, providerId: PROVIDER_ACCOUNT, accountId },
    update: { accountId },
  });
  // From now on the provider decides, so the ways around it are closed.
  const { count } = await tx.prisma.account.deleteMany({ where: { userId, providerId: PASSWORD_ACCOUNT } });
  if (count > 0) await endSessions(tx, changes, userId);
  await revokeAllOf(tx, SYSTEM, userId, ["sign_in_link", "reset_link"]);
  return recordSignIn(tx, user, "oidc");
}

function configured({ identityProvider, settings }: Services): { provider: IdentityProvider; oidc: OidcSettings } {
  if (identityProvider && settings.oidc) return { provider: identityProvider, oidc: settings.oidc };
  throw new Refusal("not_found", "not_found", "Single sign-on is not set up. See SIGNALBOX_OIDC_ISSUER.");
}

function signInPage(url: string, refused: SingleSignOnFailure, next: string): string {
  return `${url}/sign-in?${new URLSearchParams({ refused, next }).toString()}`;
}
