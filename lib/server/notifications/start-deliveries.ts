import type { Tx } from "../database/database";
import type { Services } from "../services";
import { announce } from "./announce";
import { queueCheckpoints } from "./checkpoints";
import { deliver } from "./deliver";
import { NOTICES } from "./notices";
import { ANNOUNCE, DELIVER, type AnnounceJob, type DeliverJob } from "./queues";

const UPKEEP_MS = 300_000;
const CHECKPOINTS_MS = 10_000;

export async function startDeliveries(services: Services, signal: AbortSignal): Promise<void> {
  const { database, jobs, log } = services;
  // Sending comes first: an announcement that is waiting from before queues a delivery at once.
  await jobs.work<DeliverJob>(DELIVER, { concurrency: 16 }, (job) => deliver(services, job, signal));
  await jobs.work<AnnounceJob>(ANNOUNCE, { concurrency: 2 }, (job) => announce(services, job));

  const upkeep = (): Promise<void> =>
    database.transaction(async (tx) => {
      // Replicas that start together would each queue what is missing.
      await tx.query("SELECT FROM pg_advisory_xact_lock(hashtext('signalbox.deliveries'))");
      await requeue(tx, services);
      await forgetOld(tx);
    });
  await upkeep();
  const warn = (error: unknown): void => log.warn(`The upkeep of deliveries failed: ${String(error)}`);
  const timers = [
    setInterval(() => void upkeep().catch(warn), UPKEEP_MS),
    setInterval(() => void queueCheckpoints(services).catch(warn), CHECKPOINTS_MS),
  ];
  signal.addEventListener("abort", () => timers.forEach((timer) => clearInterval(timer)));
}

/** Queues again what our own tables say is pending, so that the queue's tables can be lost. */
async function requeue(tx: Tx, { jobs }: Services): Promise<void> {
  const queued = "(SELECT data->>'id' FROM pgboss.job WHERE name = $1 AND state < 'completed')";
  const notices = await tx.query<AnnounceJob>(
    `SELECT min(id) AS id FROM notice WHERE pending GROUP BY subject HAVING NOT bool_or(id IN ${queued})`,
    [ANNOUNCE],
  );
  for (const job of notices) await jobs.send(tx, ANNOUNCE, job);
  const deliveries = await tx.query<DeliverJob & { at: Date }>(
    `SELECT id, attempts, next_attempt_at AS at FROM delivery WHERE status = 'pending' AND id NOT IN ${queued}`,
    [DELIVER],
  );
  for (const { at, ...job } of deliveries) await jobs.send(tx, DELIVER, job, (at.getTime() - Date.now()) / 1000);
}

/** A notice outlives its item by a day, since one that came before the item ended may still be pending. */
async function forgetOld(tx: Tx): Promise<void> {
  await tx.query("DELETE FROM delivery WHERE ended_at < now() - interval '30 days'");
  await tx.query(
    `DELETE FROM notice WHERE id IN (
       SELECT id FROM ${NOTICES} WHERE NOT pending AND NOT waits AND coalesce(ended_at, at) < now() - interval '1 day'
     )`,
  );
}
