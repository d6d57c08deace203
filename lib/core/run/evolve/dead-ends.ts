import type { Recovery } from "../../dead-end/recovery";
import type { Run } from "../state";
import type { Handlers } from "./handlers";
import { changeStep } from "./steps";

export const deadEndHandlers: Handlers<"dead_end."> = {
  "dead_end.met": (run, { data, content, at }) => {
    const { recovery_id: id, step_id, trigger, source, step_status } = data;
    const recovery: Recovery = {
      id,
      status: "deciding",
      step_id,
      trigger,
      ...content,
      source,
      dead_end_detected: true,
      dead_end_branch_id: null,
      backtrack_target_step_id: null,
      backtrack_target_description: null,
      alternative_branch_id: null,
      alternative_branch_rationale: null,
      next_action: null,
      lessons_from_dead_end: null,
      confidence: null,
      require_human_approval: false,
      review_rationale: null,
      abandoned_step_ids: [],
      alternative_step_ids: [],
      outcome: null,
      patch_id: null,
      escalation_id: null,
      tries: [],
      created_at: at,
    };
    setRecoveries(run, [...run.brief.backtracks, recovery]);
    if (step_status)
      changeStep(run, step_id, { status: step_status, outcome_unknown: !data.outcome_known, retry_at: null });
  },
  "dead_end.decided": (run, { data: { recovery_id, source, automatic }, content }) => {
    changeRecovery(run, recovery_id, () => ({ ...content, source, require_human_approval: !automatic }));
  },
  "dead_end.closed": (run, { data }) => {
    changeRecovery(run, data.recovery_id, () => ({ status: "closed" }));
  },
  "dead_end.followed_up": (run, { data: { recovery_id, outcome } }) => {
    changeRecovery(run, recovery_id, () => ({ outcome }));
  },
};

export function changeRecovery(run: Run, id: string, change: (recovery: Recovery) => Partial<Recovery>): void {
  setRecoveries(
    run,
    run.brief.backtracks.map((past) => (past.id === id ? { ...past, ...change(past) } : past)),
  );
}

function setRecoveries(run: Run, backtracks: Recovery[]): void {
  run.brief = { ...run.brief, backtracks };
  run.head.recovering = backtracks.some(({ status }) => status === "deciding");
}
