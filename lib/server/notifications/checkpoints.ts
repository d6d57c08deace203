import { randomUUID } from "node:crypto";
import type { Checkpoint } from "../../core/audit/checkpoint";
import type { Message } from "../../core/notification/message";
import { Refusal } from "../../core/refusal";
import { count } from "../../core/text";
import type { Sql } from "../database/database";
import type { Channel } from "../database/generated/client";
import { issueCheckpoint } from "../sealing/issue-checkpoint";
import type { Services } from "../services";
import { DELIVER, type DeliverJob } from "./queues";
import type { Outcome } from "./send/outcome";
import { sendMessage } from "./send/send-message";

/** The kind of delivery. */
export const CHECKPOINT = "checkpoint";

const DUE = `
  SELECT id FROM channel WHERE enabled AND checkpoint_interval_s > 0 AND NOT EXISTS (
    SELECT FROM delivery WHERE channel_id = channel.id AND delivery.kind = '${CHECKPOINT}'
      AND (status = 'pending' OR delivery.created_at > now() - checkpoint_interval_s * interval '1 second'))`;

/** Queues a delivery for each channel whose interval has passed. Replicas take turns, so only one of them does. */
export async function queueCheckpoints({ database, jobs }: Services): Promise<void> {
  if ((await database.direct.query(DUE)).length === 0) return;
  await database.direct.transaction(async (tx) => {
    await tx.query("SELECT FROM pg_advisory_xact_lock(hashtext('signalbox.checkpoints'))");
    for (const channel of await tx.query<{ id: string }>(DUE)) {
      const id = randomUUID();
      await tx.query(
        `INSERT INTO delivery (id, channel_id, subject, kind, run_id, item_id, count, trigger, queue, urgency,
                               created_at, next_attempt_at)
         VALUES ($1, $2, $3, $3, '', '', 1, 'opened', '', 'LOW', now(), now())`,
        [id, channel.id, CHECKPOINT],
      );
      await jobs.send(tx, DELIVER, { id, attempts: 0 } satisfies DeliverJob);
    }
  });
}

/** One try, with the checkpoint as it is now. */
export async function sendCheckpoint(
  services: Services,
  channel: Channel,
  id: string,
  signal: AbortSignal,
): Promise<Outcome> {
  const { settings } = services;
  try {
    const message = checkpointMessage(await issueCheckpoint(services), settings.publicUrl ?? channel.origin);
    return await sendMessage(settings, channel, { id, message }, signal);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { ok: false, problem: "Sealing has stopped, so there is no checkpoint to send.", detail: error.message };
  }
}

/** Once this delivery has ended. A broken receiver would otherwise leave a dead letter for each interval. */
export async function supersedeDeadCheckpoints(db: Sql, id: string): Promise<void> {
  await db.query(
    `UPDATE delivery SET status = 'skipped', problem = 'A newer checkpoint took its place.', detail = NULL
     FROM delivery AS ended WHERE ended.id = $1 AND ended.status <> 'pending' AND delivery.id <> ended.id
       AND delivery.channel_id = ended.channel_id AND delivery.kind = ended.kind AND delivery.status = 'dead'`,
    [id],
  );
}

function checkpointMessage({ note, size }: Checkpoint, origin: string): Message & { checkpoint: string; size: number } {
  return {
    type: "audit.checkpoint",
    headline: "A checkpoint of the audit log",
    title: `It covers ${count(size, "event")}`,
    facts: [],
    shortened: false,
    url: `${origin}/history`,
    about: null,
    checkpoint: note,
    size,
  };
}
