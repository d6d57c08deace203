import { randomUUID } from "node:crypto";
import { Attempt } from "./attempt";
import { anyOf, isRefusal, LONG_POLL_S } from "./connection";
import { RunAbortedError } from "./errors";
import { encode } from "./json";
import { Run } from "./run";
import type { ExecuteOptions, RunState } from "./types";
import type { Directive, Task } from "./wire";

const DEFAULT_CONCURRENCY = 8;
const MAX_TASKS_PER_REQUEST = 1000;
const LAST_REQUEST_MS = 2000;
/** A tool that ends sooner needs no poll beside it: its report asks for tasks. */
const QUICK_TOOL_MS = 250;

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
    let laterPoll: NodeJS.Timeout | undefined;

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
      clearTimeout(laterPoll);
      if (openPoll) return;
      const tookAll = directive?.action === "execute" && directive.tasks.length < slots;
      if (tookAll) laterPoll = setTimeout(askForTasks, QUICK_TOOL_MS, false);
      else askForTasks(directive?.action === "wait");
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
      const answer = this.#next(slots, wait, stop, end.signal);
      openPoll = track(
        answer.then((directive) => {
          openPoll = undefined;
          follow(directive, slots);
        }),
      );
    };

    askForTasks(false);
    while (work.size > 0) await Promise.all(work);
    end.abort();
    clearTimeout(laterPoll);

    stop.throwIfAborted();
    const run = await this.read();
    if (run.status === "aborted") throw new RunAbortedError(run);
    return run;
  }

  /** Asks for tasks. At a stop, it still brings those that the server has handed out, so that they can be given back. */
  async #next(max: number, wait: boolean, stop: AbortSignal, end: AbortSignal): Promise<Directive> {
    const idempotencyKey = randomUUID();
    const ask = (wait_s: number, limits: { cancel: AbortSignal } | { timeoutMs: number }): Promise<Directive> => {
      const body = encode({ max, wait_s });
      return this.connection.request("POST", `/runs/${this.id}/next`, { body, idempotencyKey, ...limits });
    };
    const waitS = wait ? LONG_POLL_S : 0;
    try {
      return await ask(waitS, { cancel: anyOf(stop, end) });
    } catch (error) {
      if (!stop.aborted || end.aborted) throw error;
    }
    // A key takes one answer. Either this request spends it, and the dropped one can hand nothing out any more, or it is
    // refused because the dropped one was answered, and repeating that one fetches its answer.
    return ask(0, { timeoutMs: LAST_REQUEST_MS }).catch((error: unknown) => {
      if (!isRefusal(error, 422)) throw error;
      return ask(waitS, { timeoutMs: LAST_REQUEST_MS });
    });
  }
}
