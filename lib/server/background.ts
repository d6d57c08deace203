import { setTimeout as sleep } from "node:timers/promises";
import { runIdOf } from "../core/run/ids";
import { lapseLeases, noticeSilentAgents, passDeadlines } from "./agent-work/sweeps";
import { judgeOutput } from "./checks/judge-output";
import { findRoute } from "./dead-ends/find-route";
import { writeReport } from "./escalations/write-report";
import { startDeliveries } from "./notifications";
import { sweepTraces } from "./otlp/sweep";
import { draftPatch } from "./patches/draft-patch";
import { eraseExpired } from "./privacy/erase-run";
import { readRunSecrets } from "./privacy/run-secrets";
import { forgetErasedReplays } from "./replay/run-at";
import { modelWork, type ModelWork } from "./runs/model-work";
import { requeueJobs, type ModelJob, type ModelQueue } from "./runs/queue-jobs";
import { sealIfDue } from "./sealing/seal";
import type { Services } from "./services";

const LEASE_SWEEP_MS = 500;
const DEADLINE_SWEEP_MS = 500;
const SEAL_MS = 2000;
const TRACE_SWEEP_MS = 1000;
const REPLAY_SWEEP_MS = 5000;
const SILENCE_SWEEP_MS = 60_000;
const RETENTION_SWEEP_MS = 60_000;
/** Brings back a job that spent its retries while the database was failing. */
const REQUEUE_MS = 300_000;

/** A queue for each, the most urgent first, so that a burst of reports never keeps an operator waiting for a patch. */
const WORKERS: Record<ModelQueue, { concurrency: number; handle: (work: ModelWork, id: string) => Promise<void> }> = {
  "draft-patch": { concurrency: 8, handle: draftPatch },
  "judge-output": { concurrency: 8, handle: judgeOutput },
  "find-route": { concurrency: 4, handle: findRoute },
  "write-report": { concurrency: 4, handle: writeReport },
};

/** Starts the workers and timers that move runs along, and returns the function that stops them. */
export async function startBackgroundWork(services: Services): Promise<() => Promise<void>> {
  const { jobs, settings, log } = services;
  const stopping = new AbortController();
  const { signal } = stopping;
  for (const [rank, [queue, { concurrency, handle }]] of Object.entries(WORKERS).entries()) {
    const work = modelWork(services, signal, -rank);
    await jobs.work<ModelJob>(queue, { concurrency }, async ({ id }) => {
      const secrets = await readRunSecrets(services.database, runIdOf(id) ?? "");
      await handle({ ...work, model: work.model && { ...work.model, secrets } }, id);
    });
  }
  await requeueJobs(services);
  await startDeliveries(services, signal);

  async function every(intervalMs: number, sweep: () => Promise<unknown>): Promise<void> {
    let lastFailure: string | undefined;
    while (await sleep(intervalMs, true, { signal }).catch(() => false)) {
      const failure = await sweep().then(() => undefined, String);
      if (failure && failure !== lastFailure) log.warn(`Background work failed: ${failure}`);
      lastFailure = failure;
    }
  }
  const startedAt = new Date();
  const sweeps = [
    every(LEASE_SWEEP_MS, () => lapseLeases(services, startedAt)),
    every(Math.min(SILENCE_SWEEP_MS, settings.agentSilentAfterS * 250), () => noticeSilentAgents(services)),
    every(DEADLINE_SWEEP_MS, () => passDeadlines(services)),
    every(SEAL_MS, () => sealIfDue(services)),
    every(TRACE_SWEEP_MS, () => sweepTraces(services)),
    every(RETENTION_SWEEP_MS, () => eraseExpired(services, signal)),
    every(REPLAY_SWEEP_MS, () => forgetErasedReplays(services.database.direct)),
    every(REQUEUE_MS, () => requeueJobs(services)),
  ];
  return async () => {
    stopping.abort();
    await Promise.all(sweeps);
  };
}
