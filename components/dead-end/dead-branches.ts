import type { RunView } from "@/lib/contract/runs";
import type { Recovery } from "@/lib/core/dead-end/recovery";

/** Why each branch died. A backtrack to an outer decision point also ends the inner branch that held the dead end. */
export function deadBranches({ steps }: RunView, backtracks: Recovery[]): Map<string, string> {
  return new Map(
    backtracks
      .filter(({ dead_end_detected }) => dead_end_detected)
      .flatMap(({ dead_end_branch_id, step_id, reason }) =>
        [dead_end_branch_id, steps.find(({ id }) => id === step_id)?.branch].flatMap((branch) =>
          branch ? [[branch, reason] as const] : [],
        ),
      ),
  );
}
