import { setTimeout as sleep } from "node:timers/promises";
import { lapseLeases, noticeSilentAgents } from "./agent-work/sweeps";
import { writeReport } from "./escalations/write-report";
import { draftPatch } from "./patches/draft-patch";
import { modelWork } from "./runs/model-work";
import { DRAFT_PATCH, WRITE_REPORT, type ModelJob } from "./runs/queue-jobs";
import type { Services } from "./services";

const LEASE_SWEEP_MS = 500;
const SILENCE_SWEEP_MS = 60_000;

/** Starts the workers and timers that move runs along, and returns the function that stops them. */
export async function startBackgroundWork(services: Services): Promise<() => Promise<void>> {
  const { jobs, settings, log } = services;
  const stopping = new AbortController();
  const { signal } = stopping;
  const work = modelWork(services, signal);
  // Apart, so that a burst of reports never keeps an operator waiting for a patch.
  await jobs.work<ModelJob>(DRAFT_PATCH, { concurrency: 8 }, ({ id }) => draftPatch(work, id));
  await jobs.work<ModelJob>(WRITE_REPORT, { concurrency: 4 }, ({ id }) => writeReport(work, id));
  await requeueDrafts(services);

  async function every(intervalMs: number, sweep: () => Promise<void>): Promise<void> {
    while (await sleep(intervalMs, true, { signal }).catch(() => false)) {
      await sweep().catch((error: unknown) => log.warn(`A sweep for overdue work failed: ${String(error)}`));
    }
  }
  const startedAt = new Date();
  const sweeps = [
    every(LEASE_SWEEP_MS, () => lapseLeases(services, startedAt)),
    every(Math.min(SILENCE_SWEEP_MS, settings.agentSilentAfterS * 250), () => noticeSilentAgents(services)),
  ];
  return async () => {
    stopping.abort();
    await Promise.all(sweeps);
  };
}

/** The patches say what is pending, so the queue's own tables can be lost or dropped in an upgrade. */
function requeueDrafts({ database, jobs }: Services): Promise<void> {
  return database.transaction(async (tx) => {
    const orphans = await tx.query<ModelJob>(
      `SELECT id FROM patch WHERE status = 'drafting' AND NOT EXISTS (
         SELECT FROM pgboss.job WHERE name = $1 AND data->>'id' = patch.id AND state < 'completed')`,
      [DRAFT_PATCH],
    );
    for (const job of orphans) await jobs.send(tx, DRAFT_PATCH, job);
  });
}
