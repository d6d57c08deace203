import type PgBoss from "pg-boss";
import type { Logger } from "pino";

/**
 * Keeps up to `concurrency` jobs of one queue running. pg-boss's own `work` waits for a whole batch before it takes
 * more, and ends the process if the database is lost while it completes one.
 */
export class Worker {
  private readonly running = new Map<string, Promise<void>>();
  private fetching: Promise<void> | undefined;
  private nudged = false;
  private stopping = false;
  private stopped = false;

  constructor(
    private readonly boss: PgBoss,
    private readonly queue: string,
    private readonly concurrency: number,
    private readonly handler: (data: object) => Promise<void>,
    private readonly log: Logger,
  ) {}

  runningIds(): string[] {
    return [...this.running.keys()];
  }

  nudge(): void {
    this.nudged = true;
    if (this.fetching || this.stopping || this.running.size >= this.concurrency) return;
    this.nudged = false;
    this.fetching = this.fetch().finally(() => {
      this.fetching = undefined;
      if (this.nudged) this.nudge();
    });
  }

  /** Jobs that are still running at the deadline go back to the queue. */
  async stop(deadline: Promise<void>): Promise<void> {
    this.stopping = true;
    await this.fetching;
    await Promise.race([Promise.all(this.running.values()), deadline]);
    this.stopped = true;
    if (this.running.size > 0) await this.boss.fail(this.queue, this.runningIds());
  }

  private async fetch(): Promise<void> {
    const jobs = await this.boss.fetch<object>(this.queue, { batchSize: this.concurrency - this.running.size });
    // A job whose lease lapsed during an outage can come back while it still runs here.
    for (const job of jobs.filter(({ id }) => !this.running.has(id))) {
      const done = this.run(job)
        .catch((error: unknown) => this.log.warn({ err: error, queue: this.queue }, "A job's end was not recorded"))
        .finally(() => {
          this.running.delete(job.id);
          this.nudge();
        });
      this.running.set(job.id, done);
    }
  }

  private async run({ id, data }: PgBoss.Job): Promise<void> {
    try {
      await this.handler(data);
    } catch (error) {
      if (this.stopped) return;
      // A shutdown aborts the jobs that are running, and they go back to the queue.
      const aborted = error instanceof Error && error.name === "AbortError";
      if (!aborted) this.log.error({ err: error, queue: this.queue }, "A job failed");
      await this.boss.fail(this.queue, id);
      return;
    }
    if (!this.stopped) await this.boss.deleteJob(this.queue, id);
  }
}
