import { CircleAlert, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { RequestError } from "../api/request";
import { Button } from "./button";
import { Empty } from "./empty";
import { Link } from "./link";

/** Stands in for data that is not here: a skeleton, or why it did not come. */
export function Loading({ query }: { query: { error: Error | null; refetch: () => unknown } }): ReactNode {
  if (query.error instanceof RequestError && query.error.status === 404) {
    return (
      <Empty icon={SearchX} title="This was not found">
        <p role="alert" className="wrap-anywhere">
          {query.error.message}
        </p>
        <p>The link may be cut short, or what it led to may have been erased.</p>
        <Link href="/" className="link font-medium">
          Go to the queue
        </Link>
      </Empty>
    );
  }
  if (query.error) {
    return (
      <Empty icon={CircleAlert} title="This could not be loaded">
        <p role="alert">{query.error.message}</p>
        <Button onClick={() => query.refetch()}>Try again</Button>
      </Empty>
    );
  }
  return (
    <div role="status" aria-label="Loading" className="w-full max-w-2xl animate-pulse space-y-3 p-5">
      <div className="h-4 w-2/5 rounded bg-subtle" />
      <div className="h-4 w-4/5 rounded bg-subtle" />
      <div className="h-4 w-3/5 rounded bg-subtle" />
    </div>
  );
}

export function LoadMore({
  list,
}: {
  list: { hasMore: boolean; loadingMore: boolean; loadMore: () => void };
}): ReactNode {
  if (!list.hasMore) return null;
  return (
    <div className="p-3 text-center">
      <Button busy={list.loadingMore} onClick={list.loadMore}>
        Load more
      </Button>
    </div>
  );
}
