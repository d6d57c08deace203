import type { PublicContext } from "../http/route";

export interface Look<T> {
  answer: T;
  done: boolean;
  /** When the answer changes by itself, such as at the end of a backoff. */
  changesAt?: number;
}

/**
 * Looks at a run until there is an answer worth sending, or the time is up. `look` is told when it is the last, since
 * its answer is then sent whatever it is. No connection is held between looks, and a run that rests gets only one.
 */
export async function longPoll<T>(
  { changes, settings, signal }: PublicContext,
  runId: string,
  waitS: number,
  look: (last: boolean) => Promise<Look<T>>,
): Promise<T> {
  const deadline = Date.now() + waitS * 1000;
  const watch = changes.watch(runId);
  try {
    for (;;) {
      const last = Date.now() >= deadline;
      const { answer, done, changesAt = Infinity } = await look(last);
      if (done || last) return answer;
      // A look is also how an agent that waits out a stop is heard from.
      const lookAgainAt = Math.min(changesAt, Date.now() + (settings.agentSilentAfterS * 1000) / 2);
      const woken = await watch.changed(Math.min(deadline, lookAgainAt) - Date.now(), signal);
      // A task must not be handed to a client that has gone, nor its key be spent on an answer that nobody gets.
      signal.throwIfAborted();
      if (!woken && lookAgainAt > deadline) return answer;
    }
  } finally {
    watch.close();
  }
}
