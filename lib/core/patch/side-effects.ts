import { closure, dependantsIn, type Graph } from "../plan/graph";
import { get } from "../run/lookup";
import { isFinished, toolNamed, type Run } from "../run/state";
import { count, listOf } from "../text";
import type { SideEffect, StepChange } from "./patch";

/** The side effects that the patch overturns: those that happened, and those that may have. */
export function sideEffectsOf(run: Run, changes: readonly StepChange[], after: Graph): SideEffect[] {
  const undoers = changes.filter((change) => change.change === "added");
  const dependants = undoers.length > 0 ? dependantsIn(after) : undefined;
  return changes.flatMap((change): SideEffect[] => {
    const happened = whetherItHappened(run, change);
    if (!happened || change.before?.tool === undefined) return [];
    const { step_id } = change;
    const { superseded } = get(run, "steps", step_id);
    const tool = toolNamed(run, superseded ? get(run, "attempts", superseded.attempt_id).tool : change.before.tool);
    if (tool.effect === "read") return [];

    const repeats = change.status_after === "pending";
    const candidates = undoers.filter((added) => tool.compensate_with && added.after?.tool === tool.compensate_with);
    // A step that waits for the repeat would undo the new effect, and leave the old one.
    const followers = repeats && candidates.length > 0 ? closure([step_id], (id) => dependants?.get(id)) : new Set();
    const undoer = candidates.find((added) => !followers.has(added.step_id));
    if (undoer) undoers.splice(undoers.indexOf(undoer), 1);
    const effect = {
      step_id,
      tool: tool.name,
      effect: tool.effect,
      happened,
      undone_by: undoer?.step_id ?? null,
      repeats,
    };
    return [{ ...effect, text: describe(effect, change.after?.tool) }];
  });
}

function whetherItHappened(run: Run, change: StepChange): SideEffect["happened"] | null {
  const { status_before, status_after } = change;
  if (status_before === null || status_before === status_after || status_after === "succeeded") return null;
  const step = get(run, "steps", change.step_id);
  // A step that was given its output by a person, with no attempt, changed nothing.
  if (step.attempt_ids.length === 0) return null;
  if (status_before === "succeeded") return "yes";
  if (status_before === "held" || status_before === "checking") return status_after === "skipped" ? null : "yes";
  if (step.took_effect && isFinished(status_before)) return status_after === "pending" ? "yes" : null;
  return change.running !== null || step.outcome_unknown ? "maybe" : null;
}

function describe({ step_id, tool, happened, undone_by, repeats }: Omit<SideEffect, "text">, next?: string): string {
  const past = `${tool} ${happened === "yes" ? "has taken" : "may have taken"} effect in "${step_id}".`;
  if (undone_by !== null) return `${past} "${undone_by}" undoes it${repeats ? ", and the step runs again" : ""}.`;
  if (!repeats) return `${past} Nothing undoes it, so it stands.`;
  const again =
    next === tool ? `${happened === "yes" ? "will" : "could"} happen a second time` : `${next} runs as well`;
  return `${past} Nothing undoes it, so it stands and ${again}.`;
}

export function rewindCost(invalidated: string[], interrupted: string[], sideEffects: readonly SideEffect[]): string {
  const standing = sideEffects.filter((effect) => effect.undone_by === null);
  const undone = sideEffects.length - standing.length;
  const sentences = [
    invalidated.length === 0
      ? "No finished work is lost."
      : `The work of ${count(invalidated.length, "finished step")} is lost: ${listOf(invalidated)}.`,
    interrupted.length > 0 && `Running now: ${listOf(interrupted)}.`,
    undone > 0 && `${count(undone, "side effect")} will be undone.`,
    standing.length > 0 && `Side effects that are not undone: ${listOf(standing.map((effect) => effect.step_id))}.`,
  ];
  return sentences.filter(Boolean).join(" ");
}
