import { sameJson } from "../json";
import type { Decision } from "../run/decision";
import { getAll } from "../run/lookup";
import type { Run } from "../run/state";
import { listOf } from "../text";
import { assessPatch, type ValidPatch } from "./assess";
import type { Patch } from "./patch";

/** Marks the proposals that this command overtook, so that nobody reads a diff that no longer holds. */
export function markStalePatches(decision: Decision): void {
  const { run, before } = decision;
  let suspects = before.head.open_patch_ids.filter((id) => run.head.open_patch_ids.includes(id));
  if (suspects.length === 0) return;
  if (run.catalog === before.catalog && run.head.plan_version === before.head.plan_version) {
    const moved = [...run.steps].filter(([id, step]) => step.status !== before.steps.get(id)?.status);
    const holders = new Set(moved.flatMap(([, step]) => step.holds));
    suspects = suspects.filter((id) => holders.has(id));
  }
  for (const patch of getAll(run, "patches", suspects)) if (patch.status === "proposed") stillHolds(decision, patch);
}

/** Validates a proposal again. If it is no longer what was proposed, it goes stale and the result is null. */
export function stillHolds(decision: Decision, patch: Patch): ValidPatch | null {
  const verdict = assessPatch(decision.run, patch.patch_operations, patch.origin);
  if (verdict.valid && verdict.assessment.digest === patch.assessment?.digest) return verdict;
  const changes = verdict.valid ? [] : verdict.faults.map((fault) => fault.message);
  const problem = `Since this was proposed: ${listOf([...whatChanged(decision.run, patch), ...changes]) || "its impact, or a tool in it, changed"}`;
  decision.conclude({ type: "patch.went_stale", data: { patch_id: patch.id }, content: { problem } });
  return null;
}

function whatChanged(run: Run, patch: Patch): string[] {
  return (patch.assessment?.diff.steps ?? []).flatMap(({ step_id, before, status_before }) => {
    const step = run.steps.get(step_id);
    if (!before) return [];
    if (!step) return [`"${step_id}" was removed`];
    if (!sameJson(step.definition, before)) return [`"${step_id}" was changed`];
    return step.status === status_before ? [] : [`"${step_id}" went from ${status_before} to ${step.status}`];
  });
}
