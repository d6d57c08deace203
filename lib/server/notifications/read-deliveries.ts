import { z } from "zod";
import type { Page } from "../../contract/common";
import type { deliveriesQuery, DeliveryView } from "../../contract/notifications";
import type { Actor } from "../../core/actor";
import { Refusal } from "../../core/refusal";
import type { Queryable } from "../database/database";
import { decodeCursor, toPage } from "../http/cursor";

type Times = "created_at" | "next_attempt_at" | "ended_at";
type Row = Omit<DeliveryView, Times> & { created_at: Date; next_attempt_at: Date | null; ended_at: Date | null };

const SELECT = `
  SELECT delivery.id, json_build_object('id', channel.id, 'name', channel.name, 'kind', channel.kind) AS channel,
         delivery.kind, trigger, delivery.queue, urgency, delivery.run_id, item_id, tool, reason, count,
         delivery.status, attempts, problem, detail, delivery.created_at, next_attempt_at, ended_at
  FROM delivery JOIN channel ON channel.id = channel_id
  LEFT JOIN escalation ON escalation.run_id = delivery.run_id AND escalation.id = item_id`;

/** The newest first. */
export async function listDeliveries(
  db: Queryable,
  actor: Actor,
  { status, channel_id, limit, cursor }: z.infer<typeof deliveriesQuery>,
): Promise<Page<DeliveryView>> {
  const [at, id] = cursor ? decodeCursor(cursor, z.tuple([z.iso.datetime(), z.string()])) : [null, null];
  const rows = await db.query<Row>(
    `${SELECT}
     WHERE ($1::text[] IS NULL OR delivery.status = ANY ($1::text[])) AND ($2::text IS NULL OR channel_id = $2::text)
       AND ($3::timestamptz IS NULL OR (delivery.created_at, delivery.id) < ($3::timestamptz, $4::text))
     ORDER BY delivery.created_at DESC, delivery.id DESC LIMIT $5::int`,
    [status ?? null, channel_id ?? null, at, id, limit + 1],
  );
  const keyOf = (row: Row): [Date, string] => [row.created_at, row.id];
  return toPage(rows, limit, keyOf, (row) => viewOf(row, actor));
}

export async function readDelivery(db: Queryable, actor: Actor, id: string): Promise<DeliveryView> {
  const [row] = await db.query<Row>(`${SELECT} WHERE delivery.id = $1`, [id]);
  if (!row) throw new Refusal("not_found", "unknown_delivery", `No delivery has the id ${id}.`);
  return viewOf(row, actor);
}

function viewOf(row: Row, actor: Actor): DeliveryView {
  return {
    ...row,
    detail: actor.role === "admin" ? row.detail : null,
    created_at: row.created_at.toISOString(),
    next_attempt_at: row.next_attempt_at?.toISOString() ?? null,
    ended_at: row.ended_at?.toISOString() ?? null,
  };
}
