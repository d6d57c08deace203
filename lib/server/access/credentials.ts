import { randomBytes, randomUUID } from "node:crypto";
import { z } from "zod";
import type { CredentialView } from "../../contract/access";
import type { Page, pageQuery } from "../../contract/common";
import type { Actor } from "../../core/actor";
import { sha256 } from "../../core/hash";
import { invalid, Refusal } from "../../core/refusal";
import { lockSystemStream, recordSystemEvent } from "../audit/system-events";
import type { Queryable, Tx } from "../database/database";
import type { Credential } from "../database/generated/client";
import { decodeCursor, toPage } from "../http/cursor";

const PREFIXES = { agent_key: "sbk_", api_token: "sbt_", sign_in_link: "sbl_", reset_link: "sbr_" };

type Kind = keyof typeof PREFIXES;
type NewCredential = { kind: Kind; userId?: string; agentId?: string; expiresAt?: Date };

/** Returns the secret, which is not kept. It has 256 random bits, so a fast hash is enough to protect it. */
export async function issueCredential(tx: Tx, actor: Actor, fields: NewCredential): Promise<string> {
  const secret = PREFIXES[fields.kind] + randomBytes(32).toString("base64url");
  const credential = await tx.prisma.credential.create({
    data: { id: randomUUID(), hash: sha256(secret), hint: secret.slice(-4), ...fields },
  });
  await recordSystemEvent(tx, { actor, type: "credential.issued", data: eventData(credential) });
  return secret;
}

export function expiryFrom(expires_at: string | null | undefined): Date | undefined {
  if (!expires_at) return undefined;
  const expiresAt = new Date(expires_at);
  if (expiresAt > new Date() && expiresAt.getUTCFullYear() <= 9999) return expiresAt;
  const message = `/expires_at: Expected a time in the future, and before the year 10000, not ${expires_at}`;
  throw invalid("invalid_body", [{ code: "invalid_field", path: "/expires_at", message }]);
}

export async function revokeAllOf(tx: Tx, actor: Actor, userId: string, kinds: Kind[]): Promise<void> {
  await lockSystemStream(tx);
  const where = { userId, kind: { in: kinds }, revokedAt: null };
  for (const { id } of await tx.prisma.credential.findMany({ where })) await revokeCredential(tx, actor, id);
}

export async function revokeCredential(tx: Tx, actor: Actor, id: string): Promise<CredentialView> {
  await lockSystemStream(tx);
  const credential = await tx.prisma.credential.findFirst({ where: { id } });
  if (!credential) throw new Refusal("not_found", "unknown_credential", `No key, token or link has the id ${id}.`);
  if (credential.revokedAt) return viewOf(credential);
  await recordSystemEvent(tx, { actor, type: "credential.revoked", data: eventData(credential) });
  return viewOf(await tx.prisma.credential.update({ where: { id }, data: { revokedAt: new Date() } }));
}

export async function listCredentials(
  { prisma }: Queryable,
  { limit, cursor }: z.infer<typeof pageQuery>,
): Promise<Page<CredentialView>> {
  const [id] = cursor ? decodeCursor(cursor, z.tuple([z.string()])) : [];
  const rows = await prisma.credential.findMany({
    orderBy: [{ createdAt: "asc" }, { id: "asc" }],
    take: limit + 1,
    ...(id && { cursor: { id }, skip: 1 }),
  });
  return toPage(rows, limit, (row) => [row.id], viewOf);
}

function eventData({ id, kind, userId, agentId }: Credential): object {
  return { credential_id: id, kind, user_id: userId, agent_id: agentId };
}

function viewOf(credential: Credential): CredentialView {
  return {
    id: credential.id,
    kind: credential.kind as CredentialView["kind"],
    hint: credential.hint,
    user_id: credential.userId,
    agent_id: credential.agentId,
    created_at: credential.createdAt.toISOString(),
    expires_at: credential.expiresAt?.toISOString() ?? null,
    revoked_at: credential.revokedAt?.toISOString() ?? null,
  };
}
