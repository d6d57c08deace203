import { useQueryClient, type QueryClient } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import type { Change } from "@/lib/contract/access";
import { watchChanges } from "./change-stream";
import { affectedBy } from "./queries";

const SHORTEST_REST_MS = 200;
const LONGEST_HOLD_MS = 5000;

/** Keeps the page's data fresh. Returns false while the connection is lost. */
export function useLiveUpdates(): boolean {
  const client = useQueryClient();
  const [failures, setFailures] = useState(0);

  useEffect(() => {
    const watch = new AbortController();
    const refresh = createRefresher(client);
    watchChanges((message) => {
      if ("change" in message) return void refresh(message.change);
      setFailures((before) => (message.connected ? 0 : before + 1));
      // A stream does not say why it was refused. If the session has ended, this finds out.
      if (!message.connected) void client.invalidateQueries({ queryKey: ["live", "/me"] }, { cancelRefetch: false });
    }, watch.signal);
    return () => watch.abort();
  }, [client]);

  // One failure is a stream that ended and will reopen.
  return failures < 2;
}

/** Refreshes one batch at a time and rests as long as that took, so that a busy, large run cannot swamp the page. */
function createRefresher(client: QueryClient): (change: Change) => Promise<void> {
  const waiting: Change[] = [];
  let busy = false;
  return async (change) => {
    waiting.push(change);
    if (busy) return;
    busy = true;
    while (waiting.length > 0) {
      // A decision on hundreds announces each of them, and refreshes the page itself when it ends.
      for (let held = 0; client.isMutating() > 0 && held < LONGEST_HOLD_MS; held += SHORTEST_REST_MS)
        await rest(SHORTEST_REST_MS);
      const batch = waiting.splice(0).map((each) => each.run_ids);
      const runIds = batch.includes(null) ? null : new Set(batch.flatMap((ids) => ids ?? []));
      const started = performance.now();
      await client.invalidateQueries({ ...affectedBy(runIds), refetchType: document.hidden ? "none" : "active" });
      await rest(Math.max(SHORTEST_REST_MS, performance.now() - started));
    }
    busy = false;
  };
}

function rest(ms: number): Promise<void> {
  return new Promise((resume) => setTimeout(resume, ms));
}
