import type { Decision } from "../run/decision";
import { need } from "../run/lookup";
import { isFinished, isOffBranch, type Run } from "../run/state";
import { isUnresolved } from "./recover";
import type { Recovery } from "./recovery";

/** Closes the recoveries that were overtaken, and records how each alternative ended. */
export function followRecoveries(decision: Decision, ending?: "succeeded" | "aborted"): void {
  const { run, before } = decision;
  for (const recovery of run.brief.backtracks) {
    const recovery_id = recovery.id;
    if (isUnresolved(recovery) && (ending !== undefined || isOvertaken(decision, recovery))) {
      decision.conclude({ type: "dead_end.closed", data: { recovery_id, step_id: recovery.step_id } });
    }
    if (recovery.status !== "applied" || recovery.outcome === "failed") continue;
    const moved = recovery.alternative_step_ids.some((id) => run.steps.get(id) !== before.steps.get(id));
    const outcome = run.head.open
      ? outcomeOfGuidance(run, recovery, ending)
      : moved || ending
        ? outcomeOfBranch(run, recovery, ending)
        : null;
    if (outcome !== null && outcome !== recovery.outcome) {
      decision.conclude({
        type: "dead_end.followed_up",
        data: { recovery_id, branch: recovery.alternative_branch_id, outcome },
      });
    }
  }
}

function isOvertaken({ run, before }: Decision, { status, step_id, escalation_id }: Recovery): boolean {
  if (status === "escalated") return run.escalations.get(escalation_id ?? "")?.status === "resolved";
  const step = run.steps.get(step_id);
  if (run.head.open || step === before.steps.get(step_id)) return false;
  return (step?.status !== "failed" && step?.status !== "held") || step.escalation_id !== null;
}

function outcomeOfBranch(run: Run, recovery: Recovery, ending: string | undefined): Recovery["outcome"] {
  const { alternative_step_ids: ids, backtrack_target_step_id: target } = recovery;
  need(run, "steps", target === null ? ids : [...ids, target]);
  const point = run.steps.get(target ?? "");
  if (point && (point.live_branch !== recovery.alternative_branch_id || point.status === "abandoned")) return "failed";
  const isLater = ({ id }: Recovery): boolean =>
    run.brief.backtracks.findIndex((past) => past.id === id) > run.brief.backtracks.indexOf(recovery);
  if (target === null && run.brief.backtracks.some((past) => past.step_id === recovery.step_id && isLater(past)))
    return "failed";
  const statuses = ids.flatMap((id) => run.steps.get(id)?.status ?? []).filter((status) => !isOffBranch(status));
  if (statuses.every(isFinished)) return ids.length === 0 || statuses.includes("succeeded") ? "succeeded" : "failed";
  return ending && statuses.some((status) => status === "failed" || status === "held") ? "failed" : null;
}

/** An open run has no branch to watch. Its alternative worked if the run finished with no further dead end. */
function outcomeOfGuidance({ brief }: Run, recovery: Recovery, ending: string | undefined): Recovery["outcome"] {
  if (brief.backtracks.at(-1)?.id !== recovery.id || ending === "aborted") return "failed";
  return ending === "succeeded" ? "succeeded" : null;
}
