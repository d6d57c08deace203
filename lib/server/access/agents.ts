import { randomUUID } from "node:crypto";
import { z } from "zod";
import type { AddedAgent, AgentView } from "../../contract/access";
import type { Page, pageQuery } from "../../contract/common";
import type { Actor } from "../../core/actor";
import { lockSystemStream, recordSystemEvent } from "../audit/system-events";
import type { Queryable, Tx } from "../database/database";
import type { Agent } from "../database/generated/client";
import { decodeCursor, toPage } from "../http/cursor";
import { expiryFrom, issueCredential } from "./credentials";

export async function addAgent(tx: Tx, actor: Actor, name: string, expires_at?: string | null): Promise<AddedAgent> {
  const expiresAt = expiryFrom(expires_at);
  await lockSystemStream(tx);
  let agent = await tx.prisma.agent.findFirst({ where: { name } });
  if (!agent) {
    agent = await tx.prisma.agent.create({ data: { id: randomUUID(), name } });
    await recordSystemEvent(tx, { actor, type: "agent.added", data: { agent_id: agent.id, name } });
  }
  return {
    agent: viewOf(agent),
    key: await issueCredential(tx, actor, { kind: "agent_key", agentId: agent.id, expiresAt }),
  };
}

export async function listAgents(
  { prisma }: Queryable,
  { limit, cursor }: z.infer<typeof pageQuery>,
): Promise<Page<AgentView>> {
  const [after] = cursor ? decodeCursor(cursor, z.tuple([z.string()])) : [""];
  const rows = await prisma.agent.findMany({
    where: { name: { gt: after } },
    orderBy: { name: "asc" },
    take: limit + 1,
  });
  return toPage(rows, limit, (agent) => [agent.name], viewOf);
}

function viewOf({ id, name, createdAt }: Agent): AgentView {
  return { id, name, created_at: createdAt.toISOString() };
}
