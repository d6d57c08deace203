import { randomUUID } from "node:crypto";
import type { Urgency } from "../../core/escalation/escalation";
import type { Notice } from "../../core/notification/notice";
import { planDeliveries, type Told } from "../../core/notification/plan-deliveries";
import type { Tx } from "../database/database";
import type { Services } from "../services";
import { lockSubject, NOTICES } from "./notices";
import { DELIVER, type AnnounceJob, type DeliverJob } from "./queues";

interface Span {
  waits: boolean;
  ended_at: Date | null;
}
type NoticeRow = Span &
  Pick<Notice, "kind" | "trigger" | "queue" | "urgency"> & { id: string; run_id: string; item_id: string; since: Date };

/** Turns all the pending notices of one incident into deliveries. The jobs of the others then find nothing to do. */
export async function announce({ database, jobs }: Services, { id }: AnnounceJob): Promise<void> {
  const { subject } = (await database.prisma.notice.findFirst({ where: { id, pending: true } })) ?? {};
  if (!subject) return;
  await database.transaction(async (tx) => {
    await lockSubject(tx, subject);
    // An item that expires belongs to the message about any that expired while it waited.
    const notices = await tx.query<NoticeRow>(
      `SELECT id, run_id, item_id, kind, trigger, queue, urgency, waits, ended_at,
              CASE WHEN trigger = 'expired' THEN item_created_at ELSE at END AS since
       FROM ${NOTICES} WHERE subject = $1 AND pending ORDER BY at, id`,
      [subject],
    );
    if (!notices.some((notice) => notice.id === id)) return;
    const channels = await tx.prisma.channel.findMany({ where: { enabled: true } });
    const { deliveries, spokenFor } = planDeliveries(
      notices.map((notice) => ({ ...notice, from: notice.since.getTime(), until: endOf(notice) })),
      await toldOf(tx, subject),
      channels.map((channel) => ({ ...channel, minUrgency: channel.minUrgency as Urgency })),
      randomUUID,
    );

    const now = new Date();
    for (const { arrivalIds, ...delivery } of deliveries) {
      const { kind, run_id: runId, item_id: itemId } = notices.find((it) => it.id === arrivalIds[0]) as NoticeRow;
      const about = { subject, kind, runId, itemId, count: arrivalIds.length };
      await tx.prisma.delivery.create({ data: { ...delivery, ...about, createdAt: now, nextAttemptAt: now } });
      await jobs.send(tx, DELIVER, { id: delivery.id, attempts: 0 } satisfies DeliverJob);
    }
    await tx.query(
      `UPDATE notice SET pending = false, delivery_ids = string_to_array(spoken.ids, ' ')
       FROM unnest($1::text[], $2::text[]) AS spoken (id, ids) WHERE notice.id = spoken.id`,
      [[...spokenFor.keys()], [...spokenFor.values()].map((ids) => ids.join(" "))],
    );
  });
}

/** A dead delivery counts as told, or a broken channel would fill the dead letters with one for each run. */
async function toldOf(tx: Tx, subject: string): Promise<Told[]> {
  const rows = await tx.query<Omit<Told, "until"> & Span>(
    `SELECT delivery.id AS "deliveryId", channel_id AS "channelId", notice.trigger, notice.queue, notice.urgency,
            bool_or(waits) AS waits, max(notice.ended_at) AS ended_at
     FROM ${NOTICES} CROSS JOIN unnest(delivery_ids) AS delivery_id
     JOIN delivery ON delivery.id = delivery_id AND delivery.status <> 'skipped'
     WHERE notice.subject = $1
     GROUP BY delivery.id, notice.trigger, notice.queue, notice.urgency ORDER BY delivery.created_at`,
    [subject],
  );
  return rows.map((row) => ({ ...row, until: endOf(row) }));
}

function endOf({ waits, ended_at }: Span): number {
  return waits ? Infinity : (ended_at?.getTime() ?? -Infinity);
}
