import { notifyManager, useQueryClient, type Query } from "@tanstack/react-query";
import { WifiOff } from "lucide-react";
import { useCallback, useSyncExternalStore, type ReactNode } from "react";
import { RequestError } from "../api/request";

/** Says so when the page is not live. */
export function ConnectionBanner({ connected }: { connected: boolean }): ReactNode {
  const cache = useQueryClient().getQueryCache();
  const behind = useSyncExternalStore(
    useCallback((notify: () => void) => cache.subscribe(notifyManager.batchCalls(notify)), [cache]),
    () => cache.getAll().some(failedToRefresh),
  );
  return (
    <div role="status">
      {(!connected || behind) && (
        <p className="flex items-center gap-2 border-b bg-warn-soft px-4 py-1.5 font-medium text-warn">
          <WifiOff /> {connected ? "Signalbox is failing to answer." : "Connection lost."} What you see may be out of
          date. Trying again…
        </p>
      )}
    </div>
  );
}

/** The stream can be up while the database is not, and the page then goes on showing what it last read. */
function failedToRefresh(query: Query): boolean {
  const { error, data } = query.state;
  return error instanceof RequestError && error.status >= 500 && data !== undefined && query.isActive();
}
