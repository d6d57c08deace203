import { Attempt } from "./attempt";
import { anyOf } from "./connection";
import { RunAbortedError } from "./errors";
import { Run } from "./run";
import type { ExecuteOptions, RunState } from "./types";
import type { Directive, Task } from "./wire";

const DEFAULT_CONCURRENCY = 8;
const MAX_TASKS_PER_REQUEST = 1000;
const LAST_POLL_MS = 1000;

/** A run whose steps Signalbox hands out from a plan. */
export class PlannedRun extends Run {
  /**
   * Runs the steps as they are handed out, through every wait for a person, and resolves with the finished run. However
   * it ends, it first waits for the tools that are running and reports their results.
   */
  async execute({ concurrency = DEFAULT_CONCURRENCY, onGuidance }: ExecuteOptions = {}): Promise<RunState> {
    if (!(concurrency >= 1)) throw new RangeError(`concurrency must be 1 or more, not ${concurrency}.`);

    const failure = new AbortController();
    const end = new AbortController();
    const stop = anyOf(this.stop, failure.signal);
    const attempts = new Map<string, Attempt>();
    const work = new Set<Promise<void>>();
    // A slot is free, held by an attempt, or set aside for a request that may bring a task. So every task can start.
    let freeSlots = Math.floor(concurrency);
    let openPoll: Promise<void> | undefined;

    const track = (job: Promise<void>): Promise<void> => {
      const tracked = job
        .catch((error: unknown) => {
          if (error !== end.signal.reason) failure.abort(error);
        })
        .finally(() => work.delete(tracked));
      work.add(tracked);
      return tracked;
    };

    const setSlotsAside = (): number => {
      const slots = stop.aborted || end.signal.aborted ? 0 : Math.min(freeSlots, MAX_TASKS_PER_REQUEST);
      freeSlots -= slots;
      return slots;
    };

    const follow = (directive: Directive | undefined, slots: number): void => {
      freeSlots += slots - (directive?.tasks.length ?? 0);
      if (directive) {
        try {
          for (const guidance of this.takeNewGuidance(directive.guidance)) onGuidance?.(guidance);
        } catch (error) {
          failure.abort(error);
        }
        for (const task of directive.tasks) void track(perform(task));
        for (const id of directive.interrupt) attempts.get(id)?.interrupt();
        if (directive.action === "done" || directive.action === "abort") end.abort();
      }
      // A poll stays open beside running tools, so that a step which a person releases does not wait for them.
      if (!openPoll) askForTasks(directive?.action === "wait");
    };

    const perform = async (task: Task): Promise<void> => {
      const attempt = new Attempt(this.connection, task, stop, this.id);
      attempts.set(task.attempt_id, attempt);
      let slots = 0;
      const { receipt } = await attempt.perform(this.functions, async () => {
        // After a stop, the steps that this result releases must not go to the last poll.
        if (stop.aborted) await openPoll;
        freeSlots += 1;
        return (slots = setSlotsAside());
      });
      attempts.delete(task.attempt_id);
      follow(receipt?.next, slots);
    };

    const askForTasks = (wait: boolean): void => {
      const slots = setSlotsAside();
      if (slots === 0) return;
      const answer = this.poll<Directive>("next", { max: slots }, wait, end.signal);
      openPoll = track(
        answer.then((directive) => {
          openPoll = undefined;
          follow(directive, slots);
        }),
      );
    };

    // At a stop, the open poll may already hold tasks. It gets a moment to bring them, so that they can be given back.
    stop.addEventListener("abort", () => setTimeout(() => end.abort(), LAST_POLL_MS).unref(), { signal: end.signal });
    askForTasks(false);
    while (work.size > 0) await Promise.all(work);
    end.abort();

    stop.throwIfAborted();
    const run = await this.read();
    if (run.status === "aborted") throw new RunAbortedError(run);
    return run;
  }
}
