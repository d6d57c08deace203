import { keepPreviousData, useQuery, type UseQueryResult } from "@tanstack/react-query";
import type { RunChanges, RunView, StepDetail, StepView } from "@/lib/contract/runs";
import { get } from "../api/request";
import { readsOf } from "../plan-graph/links";

type LiveRun = RunView & { seq: number };

/** A run that is kept up to date by its changes alone. A step has its `output` only if there is a finding against it. */
export function useLiveRun(id: string): UseQueryResult<RunView> {
  const path = `/runs/${id}/changes`;
  return useQuery({
    queryKey: ["live", path],
    async queryFn({ client, queryKey }): Promise<LiveRun> {
      const before = client.getQueryData<LiveRun>(queryKey);
      const { seq, whole, run } = await get<RunChanges>(path, { since: before?.seq });
      if (whole) return { ...run, seq };
      if (!before) throw new Error("Signalbox sent the changes to a run, and not the run.");
      if (seq === before.seq && run.last_seen_at === before.last_seen_at) return before;
      return { ...before, ...run, steps: withChanged(before.steps, run.steps), seq };
    },
  });
}

function withChanged(steps: StepView[], changed: StepView[]): StepView[] {
  const unplaced = new Map(changed.map((step) => [step.id, step]));
  const updated = steps.map((step) => {
    const newer = unplaced.get(step.id);
    unplaced.delete(step.id);
    return newer ?? step;
  });
  return [...updated, ...unplaced.values()];
}

/** A step's call, attempts and output. These can be megabytes, so the rest of the run moving on does not fetch them. */
export function useStepDetail(run: RunView, step: StepView): UseQueryResult<StepDetail> {
  const watched = new Set([step.id, ...readsOf(step)]);
  const states = run.steps.filter(({ id }) => watched.has(id)).map(({ status, attempts }) => `${status} ${attempts}`);
  return useQuery({
    queryKey: ["step", run.id, step.id, run.plan_version, run.ended_at, states],
    queryFn: () => get<StepDetail>(`/runs/${run.id}/steps/${encodeURIComponent(step.id)}`),
    placeholderData: keepPreviousData,
    refetchInterval: false,
    gcTime: 0,
  });
}
