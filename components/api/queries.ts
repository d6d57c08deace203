import {
  keepPreviousData,
  skipToken,
  useInfiniteQuery,
  useMutation,
  useQuery,
  useQueryClient,
  type QueryFilters,
  type UseMutationResult,
  type UseQueryResult,
} from "@tanstack/react-query";
import { useMemo, useState } from "react";
import type { SignInOptions } from "@/lib/contract/access";
import type { Page } from "@/lib/contract/common";
import { get, request, withParams, type Params } from "./request";

/** Precedents do follow from runs, but too slowly to be read again at every step of one. */
const APART_FROM_RUNS = /^\/(me|people|views|stops)$|\/precedents$/;
const FRESH_MS = 30_000;

/** The live queries that a change to these runs can affect; with null, all of them. */
export function affectedBy(runIds: ReadonlySet<string> | null): QueryFilters {
  return {
    queryKey: ["live"],
    predicate: ({ queryKey, meta, state }) => {
      const path = String(queryKey[1]);
      if (runIds === null) return true;
      if (meta?.ownRunsOnly && state.data)
        return (state.data as Page<{ run_id: string }>).data.some(({ run_id }) => runIds.has(run_id));
      const runId = /^\/runs\/([^/]+)/.exec(path)?.[1];
      return runId === undefined ? !APART_FROM_RUNS.test(path) : runIds.has(runId);
    },
  };
}

/** A resource that is fetched again when it may have changed. With a null path, nothing is fetched. */
export function useLive<Answer>(path: string | null, params: Params = {}): UseQueryResult<Answer> {
  return useQuery({
    queryKey: ["live", path, params],
    queryFn: path === null ? skipToken : () => get<Answer>(path, params),
  });
}

/** For what is costly: gives what was fetched before, and fetches only once it is `wanted` and may have changed. */
export function useLiveWhen<Answer>(wanted: boolean, path: string): UseQueryResult<Answer> {
  return useQuery({
    queryKey: ["live", path, {}],
    queryFn: () => get<Answer>(path),
    enabled: wanted,
    staleTime: FRESH_MS,
  });
}

export interface List<P extends Page<unknown>> {
  /** Undefined until the first page is here. */
  data: P["data"] | undefined;
  pages: P[];
  error: Error | null;
  /** The items are those of the filters before, while the new ones load. */
  outdated: boolean;
  hasMore: boolean;
  loadingMore: boolean;
  loadMore: () => void;
  refetch: () => void;
}

interface Following {
  /** While true, what is loaded is left as it is. */
  still?: boolean;
  /** For a list that is costly to read: once it has grown it follows no change, each of which would reread every page. */
  firstPageOnly?: boolean;
}

/** A live list, a page at a time. */
export function useList<P extends Page<unknown>>(
  path: string,
  params: Params,
  { still, firstPageOnly }: Following = {},
): List<P> {
  // A live refresh would cancel the page that is on its way.
  const address = withParams(path, params);
  const [growing, setGrowing] = useState<string | null>(null);
  if (growing !== null && growing !== address) setGrowing(null);
  const query = useInfiniteQuery({
    queryKey: ["live", path, params, "pages"],
    queryFn: ({ pageParam }) => get<P>(path, { ...params, cursor: pageParam }),
    initialPageParam: null as string | null,
    getNextPageParam: (page) => page.next_cursor,
    placeholderData: keepPreviousData,
    enabled: ({ state }) => !(still || growing) || state.data === undefined,
  });
  const pages = query.data?.pages;
  return {
    data: useMemo(() => pages?.flatMap((page) => page.data), [pages]),
    pages: pages ?? [],
    error: query.error,
    outdated: query.isPlaceholderData,
    hasMore: query.hasNextPage,
    loadingMore: query.isFetchingNextPage,
    loadMore() {
      setGrowing(address);
      void query.fetchNextPage().finally(() => firstPageOnly || setGrowing(null));
    },
    refetch: () => void query.refetch(),
  };
}

/** A request that changes something. A refusal refreshes the page too: it often means that the page was behind. */
export function useAction<Input = void, Answer = unknown>(
  send: (input: Input) => Promise<Answer>,
  onDone?: (answer: Answer, input: Input) => void,
): UseMutationResult<Answer, Error, Input> {
  const client = useQueryClient();
  return useMutation({
    mutationFn: send,
    onSuccess: (answer, input) => onDone?.(answer, input),
    onSettled: () => void client.invalidateQueries(affectedBy(null)),
  });
}

export function useSignInOptions(): UseQueryResult<SignInOptions> {
  return useQuery({
    queryKey: ["sign-in-options"],
    queryFn: () => request<SignInOptions>("GET", "/api/auth/options"),
    staleTime: Infinity,
    refetchInterval: false,
  });
}
