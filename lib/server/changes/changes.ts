import { randomUUID } from "node:crypto";
import type { Logger } from "pino";
import type { Driver } from "../database/driver";
import { missedChanges } from "./missed-changes";
import { Watch } from "./watch";

const CHANNEL = "signalbox_changes";
const EVERY_RUN = "*";
const ACCESS_ENDED = "!";
const BATCH_MS = 10;
/** Each notification wakes every replica, so a busy one sends fewer and fuller ones. */
const BUSY_BATCH_MS = 50;
/** A notification holds under 8,000 bytes. */
const IDS_PER_MESSAGE = 100;
const CATCH_UP_MS = 5000;

/** Null says that any run may have changed. */
type Listener = (runId: string | null) => void;

/** Wake-ups within this process and between replicas. They are hints: whoever is woken reads the database. */
export interface Changes {
  /** Call it after the commit: `tx.afterCommit(() => changes.announce(runId))`. Null concerns every run. */
  announce(runId: string | null): void;
  /** The same, for a change that nothing but the console waits for. */
  announceProgress(runId: string): void;
  /** Watch first, then read, wait and read again, and no change is missed. Close the watch afterwards. */
  watch(runId: string): Watch;
  /** Returns the function that unsubscribes. */
  subscribe(listener: Listener): () => void;
  /** Says, after the commit, that some session, token or key has ended. */
  announceAccessEnded(): void;
  onAccessEnded(listener: () => void): () => void;
  stop(): Promise<void>;
}

export async function startChanges(driver: Driver, log: Logger): Promise<Changes> {
  const sender = randomUUID();
  const watches = new Map<string, Set<Watch>>();
  const listeners = new Set<Listener>();
  const accessListeners = new Set<() => void>();
  const unsent = new Set<string>();
  const stopping = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  let sentAt = -Infinity;

  function wake(runId: string | null): void {
    const groups = runId === null ? watches.values() : [watches.get(runId) ?? []];
    for (const group of groups) for (const watch of group) watch.wake();
  }

  function deliver(runId: string | null): void {
    if (runId === ACCESS_ENDED) return accessListeners.forEach((listener) => listener());
    wake(runId);
    for (const listener of listeners) listener(runId);
  }

  async function send(): Promise<void> {
    clearTimeout(timer);
    timer = undefined;
    sentAt = performance.now();
    const runIds = [...unsent];
    unsent.clear();
    try {
      while (runIds.length > 0) {
        const message = [sender, ...runIds.splice(0, IDS_PER_MESSAGE)].join(" ");
        await driver.prepared("SELECT pg_notify($1, $2)", [CHANNEL, message]);
      }
    } catch (error) {
      log.warn(`Other replicas were not told of a change: ${String(error)}`);
    }
  }

  function receive(message: string): void {
    const [from, ...runIds] = message.split(" ");
    if (from !== sender) for (const runId of runIds) deliver(runId === EVERY_RUN ? null : runId);
  }

  function announce(runId: string | null): void {
    deliver(runId);
    tellOthers(runId);
  }

  function tellOthers(runId: string | null): void {
    unsent.add(runId ?? EVERY_RUN);
    timer ??= setTimeout(() => void send(), Math.max(BATCH_MS, sentAt + BUSY_BATCH_MS - performance.now()));
  }

  await driver.listen(CHANNEL, receive, () => [null, ACCESS_ENDED].forEach(deliver));
  const missed = missedChanges(driver.execute);
  const catchingUp = setInterval(() => {
    if (watches.size === 0) return;
    // Without the database, each waiter looks for itself, and so learns that it is gone.
    void missed([...watches.keys()]).then(
      (runIds) => runIds.forEach(wake),
      () => wake(null),
    );
  }, CATCH_UP_MS);

  return {
    announce,
    announceProgress(runId) {
      for (const listener of listeners) listener(runId);
      tellOthers(runId);
    },
    announceAccessEnded: () => announce(ACCESS_ENDED),
    onAccessEnded(listener) {
      accessListeners.add(listener);
      return () => accessListeners.delete(listener);
    },
    watch(runId) {
      const group = watches.get(runId) ?? new Set();
      const watch = new Watch(stopping.signal, () => {
        if (group.delete(watch) && group.size === 0) watches.delete(runId);
      });
      watches.set(runId, group.add(watch));
      return watch;
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    async stop() {
      stopping.abort();
      clearInterval(catchingUp);
      deliver(null);
      await send();
    },
  };
}
