import { setTimeout as sleep } from "node:timers/promises";
import type { Change } from "../../contract/access";
import type { Changes } from "./changes";
import { Watch } from "./watch";

const KEEP_ALIVE_MS = 15_000;
const COALESCE_MS = 150;
const MOST_IDS = 200;

/** Server-sent events. The first says that anything may have changed, which covers the time before a reconnection. */
export async function* changeFeed(changes: Changes, signal: AbortSignal): AsyncGenerator<string> {
  let pending: Set<string> | null = null;
  const watch = new Watch(signal);
  const unsubscribe = changes.subscribe((runId) => {
    pending = runId === null || pending === null || pending.size >= MOST_IDS ? null : pending.add(runId);
    watch.wake();
  });
  try {
    yield "retry: 1000\n";
    while (!signal.aborted) {
      const change: Change = { run_ids: pending && [...pending] };
      pending = new Set();
      yield change.run_ids?.length === 0 ? ": keep-alive\n\n" : `data: ${JSON.stringify(change)}\n\n`;
      await watch.changed(KEEP_ALIVE_MS, signal);
      await sleep(COALESCE_MS);
    }
  } finally {
    unsubscribe();
  }
}
