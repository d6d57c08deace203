import type { Message } from "../../core/notification/message";
import type { Tx } from "../database/database";
import type { Channel, Delivery } from "../database/generated/client";
import { erasedAmong } from "../privacy/erased-runs";
import type { Services } from "../services";
import { turnOffChannel } from "./change-channels";
import { CHECKPOINT, sendCheckpoint, supersedeDeadCheckpoints } from "./checkpoints";
import { lockSubject } from "./notices";
import { DELIVER, type DeliverJob } from "./queues";
import type { Outcome } from "./send/outcome";
import { sendMessage } from "./send/send-message";
import { writeMessage } from "./write-message";

const LONGEST_ASKED_WAIT_S = 3600;

type Due = Delivery & { channel: Channel };

/** Makes one try, outside any transaction, and then ends the delivery or queues the next try. */
export async function deliver(services: Services, job: DeliverJob, signal: AbortSignal): Promise<void> {
  const { database, settings, changes } = services;
  const due = await database.prisma.delivery.findFirst({
    where: { ...job, status: "pending" },
    include: { channel: true },
  });
  if (!due) return;
  if (due.kind === CHECKPOINT && due.channel.enabled) {
    const outcome = await sendCheckpoint(services, due.channel, due.id, signal);
    await database.transaction(async (tx) => {
      await recordTry(tx, services, due, null, outcome);
      await supersedeDeadCheckpoints(tx, due.id);
    });
    return changes.announce(null);
  }
  const message = await database.transaction((tx) => writeOrSkip(tx, due, settings.publicUrl ?? due.channel.origin));
  if (message) {
    const outcome = await sendMessage(settings, due.channel, { id: due.id, message }, signal);
    await database.transaction((tx) => recordTry(tx, services, due, message.about, outcome));
  }
  changes.announce(due.runId || null);
}

/** Under the incident's lock, so that no new item joins a delivery at the moment when it is skipped. */
async function writeOrSkip(tx: Tx, due: Due, origin: string): Promise<Message | null> {
  await lockSubject(tx, due.subject);
  const message = due.channel.enabled ? await writeMessage(tx, due, origin) : null;
  if (message) return message;
  const problem = due.channel.enabled
    ? "It was decided or moved before the message went out."
    : "The channel was turned off before the message went out.";
  await tx.prisma.delivery.updateMany({
    where: { id: due.id, status: "pending" },
    data: { status: "skipped", problem, detail: null, nextAttemptAt: null, endedAt: new Date() },
  });
  return null;
}

async function recordTry(
  tx: Tx,
  services: Services,
  due: Due,
  about: Message["about"],
  outcome: Outcome,
): Promise<void> {
  const { ok, problem, detail, retryAfterS, gone } = outcome;
  // Before the delivery's row is locked: removing a channel takes the two locks in this order too.
  if (gone) await turnOffChannel(tx, due.channel);
  // The receiver's answer may quote the message, whose run may have been erased while it was on its way.
  const isErased = about && detail && (await erasedAmong(tx, [about.run_id])).length > 0;
  const backoffS = services.settings.messages.retryS[due.attempts];
  const waitS =
    retryAfterS === undefined || backoffS === undefined
      ? null
      : Math.max(backoffS, Math.min(retryAfterS, LONGEST_ASKED_WAIT_S));
  const attempts = due.attempts + 1;
  const next =
    waitS === null
      ? { status: ok ? "delivered" : "dead", nextAttemptAt: null, endedAt: new Date() }
      : { nextAttemptAt: new Date(Date.now() + waitS * 1000) };
  const shown = { count: about?.count, runId: about?.run_id, itemId: about?.patch_id ?? about?.escalation_id };
  const { count } = await tx.prisma.delivery.updateMany({
    where: { id: due.id, status: "pending", attempts: due.attempts },
    data: { attempts, problem, detail: isErased ? null : detail, ...shown, ...next },
  });
  if (count > 0 && waitS !== null) {
    await services.jobs.send(tx, DELIVER, { id: due.id, attempts } satisfies DeliverJob, waitS);
  }
}
