import { z } from "zod";
import type { Page, pageQuery } from "../../contract/common";
import type { ChannelKind, ChannelView, ShownDestination } from "../../contract/notifications";
import type { Actor } from "../../core/actor";
import type { Urgency } from "../../core/escalation/escalation";
import { parseJson } from "../../core/json";
import { Refusal } from "../../core/refusal";
import type { Queryable } from "../database/database";
import type { Channel } from "../database/generated/client";
import { decodeCursor, toPage } from "../http/cursor";

export async function findChannel({ prisma }: Queryable, id: string): Promise<Channel> {
  const channel = await prisma.channel.findFirst({ where: { id } });
  if (!channel) throw new Refusal("not_found", "unknown_channel", `No channel has the id ${id}.`);
  return channel;
}

export async function listChannels(
  db: Queryable,
  actor: Actor,
  { limit, cursor }: z.infer<typeof pageQuery>,
): Promise<Page<ChannelView>> {
  const [after] = cursor ? decodeCursor(cursor, z.tuple([z.string()])) : [""];
  const where = { name: { gt: after } };
  const rows = await db.prisma.channel.findMany({ where, orderBy: { name: "asc" }, take: limit + 1 });
  return toPage(rows, limit, ({ name }) => [name], await channelViewer(db, actor));
}

export async function channelViewer(db: Queryable, actor: Actor): Promise<(channel: Channel) => ChannelView> {
  const health = await db.query<{ id: string; checkpoint_interval_s: number; dead: number; last: Date | null }>(
    `SELECT channel.id, checkpoint_interval_s, count(*) FILTER (WHERE status = 'dead')::int AS dead,
            max(ended_at) FILTER (WHERE status = 'delivered') AS last
     FROM channel LEFT JOIN delivery ON channel_id = channel.id GROUP BY channel.id`,
  );
  return ({ id, kind, name, queues, minUrgency, enabled, shown, createdAt }) => {
    const { checkpoint_interval_s = 0, dead = 0, last } = health.find((each) => each.id === id) ?? {};
    return {
      id,
      kind: kind as ChannelKind,
      name,
      queues,
      min_urgency: minUrgency as Urgency,
      enabled,
      checkpoint_interval_s,
      destination: actor.role === "admin" ? parseJson<ShownDestination>(shown) : null,
      created_at: createdAt.toISOString(),
      last_delivered_at: last?.toISOString() ?? null,
      dead,
    };
  };
}
