import { setTimeout as sleep } from "node:timers/promises";
import PgBoss from "pg-boss";
import type { Logger } from "pino";
import type { SqlTx } from "../database/database";
import type { Driver } from "../database/driver";
import { needsOwner } from "../database/serving-role";
import { Worker } from "./worker";

const POLL_MS = 2000;
/** A running job's lease is renewed at every poll, so it lapses only when its process is gone. */
const LEASE_S = 10;
const STOP_GRACE_MS = 2000;

/** A serving role may not create a queue, so `signalbox migrate` creates these. */
const QUEUES = ["draft-patch", "judge-output", "find-route", "write-report", "announce", "deliver"];

export interface Jobs {
  /** The job exists only if `tx` commits. `data` is stored as `jsonb`, so it holds ids and no free text. */
  send(tx: SqlTx, queue: string, data: object, delayS?: number): Promise<void>;
  /** A job is run at least once: again, with backoff, if its handler throws or its process is killed. */
  work<Data extends object>(
    queue: string,
    options: { concurrency: number },
    handler: (data: Data) => Promise<void>,
  ): Promise<void>;
  stop(): Promise<void>;
}

export async function installJobs(driver: Driver): Promise<void> {
  const boss = await startBoss(driver);
  try {
    for (const queue of QUEUES) await ensureQueue(driver, boss, queue);
  } finally {
    await boss.stop({ graceful: false });
  }
}

export async function startJobs(driver: Driver, log: Logger): Promise<Jobs> {
  const boss = await startBoss(driver);
  const warn = (error: unknown): void => log.warn(`The job queue could not reach the database: ${String(error)}`);
  boss.on("error", warn);

  const workers = new Map<string, Worker>();
  const running = (): string[] => [...workers.values()].flatMap((worker) => worker.runningIds());

  async function poll(): Promise<void> {
    if (workers.size === 0) return;
    const ids = running();
    // pg-boss 10 has no call that renews a lease.
    if (ids.length > 0) {
      await driver.execute("UPDATE pgboss.job SET started_on = now() WHERE name = ANY($1) AND id = ANY($2::uuid[])", [
        [...workers.keys()],
        ids,
      ]);
    }
    await boss.expire();
    for (const worker of workers.values()) worker.nudge();
  }

  let polling: Promise<void> | undefined;
  const timer = setInterval(() => {
    polling ??= poll()
      .catch(warn)
      .finally(() => (polling = undefined));
  }, POLL_MS);

  return {
    async send(tx, queue, data, delayS = 0) {
      const db: PgBoss.Db = {
        executeSql: async (sql, params: unknown[]) => ({ rows: await tx.query(sql, params.map(asParameter)) }),
      };
      const id = await boss.send(queue, data, { db, startAfter: delayS > 0 ? delayS.toFixed(3) : undefined });
      if (id === null) throw new Error(`No worker has set up the queue ${queue}`);
      const nudge = (): void => workers.get(queue)?.nudge();
      // A poll finds a later job soon enough.
      if (delayS <= 0) tx.afterCommit(nudge);
      else if (delayS * 1000 < POLL_MS) tx.afterCommit(() => setTimeout(nudge, delayS * 1000).unref());
    },
    async work(queue, { concurrency }, handler) {
      await ensureQueue(driver, boss, queue);
      const worker = new Worker(boss, queue, concurrency, handler as (data: object) => Promise<void>, log);
      workers.set(queue, worker);
      worker.nudge();
    },
    async stop() {
      clearInterval(timer);
      await polling;
      const deadline = sleep(STOP_GRACE_MS, undefined, { ref: false });
      await Promise.all([...workers.values()].map((worker) => worker.stop(deadline).catch(warn)));
      await boss.stop({ graceful: false });
    },
  };
}

function startBoss(driver: Driver): Promise<PgBoss> {
  const db: PgBoss.Db = { executeSql: async (sql, params) => ({ rows: await driver.execute(sql, params) }) };
  return new PgBoss({ db, schedule: false }).start().catch(needsOwner("The job queue's tables are not up to date"));
}

/** Replicas take turns. With `createQueue`, which takes no lock, two that start together deadlock. */
async function ensureQueue(driver: Driver, boss: PgBoss, name: string): Promise<void> {
  if (await boss.getQueue(name)) return;
  const options = { policy: "standard", expireInSeconds: LEASE_S, retryLimit: 10, retryDelay: 1, retryBackoff: true };
  await driver
    .execute(
      "SELECT pgboss.create_queue($1, $2::text::json) FROM pg_advisory_xact_lock(hashtext('signalbox.queues'))",
      [name, JSON.stringify(options)],
    )
    .catch(needsOwner(`The job queue ${name} is missing`));
}

function asParameter(value: unknown): unknown {
  return typeof value === "object" && value !== null ? JSON.stringify(value) : (value ?? null);
}
