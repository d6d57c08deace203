import type { PatchSummary, PatchView } from "../../contract/patches";
import type { Patch } from "../../core/patch/patch";
import { get } from "../../core/run/lookup";
import type { Run } from "../../core/run/state";

export function patchSummary({ assessment, ...patch }: Patch, runId: string, goal: string): PatchSummary {
  return {
    ...patch,
    patch_id: patch.id,
    run_id: runId,
    goal,
    risk: assessment?.risk ?? null,
    requires_human_review: assessment?.requires_human_review ?? null,
    review_rationale: assessment?.review_rationale ?? null,
    digest: assessment?.digest ?? null,
  };
}

export function patchView(run: Run, id: string): PatchView {
  const patch = get(run, "patches", id);
  const { impact_assessment = null, revised_plan = null, diff = null } = patch.assessment ?? {};
  return { ...patchSummary(patch, run.head.id, run.brief.goal), impact_assessment, revised_plan, diff };
}
