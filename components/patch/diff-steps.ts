import type { PatchView } from "@/lib/contract/patches";
import type { RunView } from "@/lib/contract/runs";
import type { StepChange } from "@/lib/core/patch/patch";
import { sourcesOf } from "@/lib/core/plan/references";
import { graphStepsOf, type GraphStep } from "../plan-graph/graph-step";
import { changeMarks } from "../plan-graph/link-marks";
import { CHANGE, LIVE_ATTEMPT } from "../ui/looks";

/** The old and the new plan as one graph. A removed step stays where it was, with its links. */
export function diffSteps(run: RunView, patch: PatchView): GraphStep[] {
  const changes = patch.diff?.steps ?? [];
  const removed = new Set(changes.filter((change) => change.after === null).map((change) => change.step_id));
  const revised = new Set(patch.revised_plan);

  const steps = new Map<string, GraphStep>();
  for (const { definition, look } of graphStepsOf(run)) {
    if (!revised.has(definition.id) && !removed.has(definition.id)) continue;
    steps.set(definition.id, { definition, look: { ...look, tone: "neutral" }, caption: "Untouched", weight: "faint" });
  }
  for (const change of changes) {
    const definition = change.after ?? change.before;
    if (!definition) continue;
    const waitedFor = change.before ? [...change.before.depends_on, ...sourcesOf(change.before.args)] : [];
    const look = change.running === "interrupted" ? LIVE_ATTEMPT.interrupted : CHANGE[change.change];
    steps.set(change.step_id, {
      definition: {
        ...definition,
        depends_on: [...definition.depends_on, ...waitedFor.filter((id) => removed.has(id))],
      },
      look,
      caption: look.label,
      weight: weightOf(change),
      marks: changeMarks(change),
    });
  }
  return [...steps.values()];
}

function weightOf({ change, running }: StepChange): GraphStep["weight"] {
  if (change === "removed" || change === "skipped") return "struck";
  return change === "affected" && running === null ? "normal" : "strong";
}
