import type { Recovery } from "../dead-end/recovery";
import { treeOf } from "../dead-end/tree";
import type { Decision } from "../run/decision";
import { get, getAll } from "../run/lookup";
import { prepareCall } from "../run/prepare-call";
import type { Step } from "../run/state";
import { clip } from "../text";
import type { Action } from "./escalation";
import { openEscalation } from "./open-escalation";

/** `patchId` is the backtrack that waits for approval, if there is one. */
export function escalateDeadEnd(decision: Decision, recovery: Recovery, patchId: string | undefined): void {
  const { run } = decision;
  const step = get(run, "steps", recovery.step_id);
  const patch = patchId === undefined ? undefined : get(run, "patches", patchId);
  const {
    id,
    status,
    step_id,
    trigger,
    reason,
    failed_call,
    source,
    outcome,
    patch_id,
    escalation_id,
    created_at,
    ...route
  } = recovery;
  const backtracks = run.brief.backtracks.filter((past) => past.id !== id && past.status === "applied");
  const who = trigger === "agent" ? `The agent has no action left at "${step_id}"` : `"${step_id}" is a dead end`;
  openEscalation(decision, {
    reason: "DEAD_END",
    stepId: step_id,
    holdAs: run.head.open ? undefined : step.status,
    call: step.definition.tool === undefined ? undefined : prepareCall(run, step).call,
    history: getAll(run, "attempts", step.failure_ids),
    problem: reason,
    recoveryId: id,
    patchId,
    digest: patch?.assessment?.digest,
    needsReviewer: patch?.assessment?.requires_human_review,
    document: { ...route, tree: treeOf(run), backtracks },
    actions: [...(patch ? (["approve"] as const) : []), ...waysOn(step, run.head.open), "abort"],
    advice: {
      blocking_issue: `${who}: ${clip(reason, 200).replace(/\.$/, "")}. ${clip(recovery.review_rationale ?? "", 500)}`,
      recommended_human_action: patch
        ? `Read the proposed backtrack, and approve it or choose another way. ${patch.override_summary}`
        : (recovery.next_action?.rationale ?? "Change the plan in a sentence, or abort the run."),
    },
  });
}

function waysOn({ status }: Step, open: boolean): Action[] {
  if (open) return ["answer", "reject"];
  return [...(status === "held" ? (["accept"] as const) : []), "retry", "skip", "provide_output", "reject"];
}
