import type { Json, JsonObject } from "../../core/json";
import type { Run, Step } from "../../core/run/state";
import { saysTheSame } from "../../core/sentence/words";
import { cutMark, excerpt, firstOf, takeWhileFitting, withoutBlanks } from "./excerpt";

/** So many of a step's links are shown. */
export const SHOWN_LINKS = 12;

export function viewSteps(run: Run, focus: Step[], others: Step[], room: number): Json[] {
  const steps = [...focus, ...others];
  const share = room / steps.length / 2;
  const fitting = (isWhole: boolean): [Step, Json][] =>
    takeWhileFitting(steps, room, (step, index) =>
      viewStep(run, step, Math.max(share, room / (index < focus.length ? 14 : 40)), isWhole),
    );
  const whole = fitting(true);
  const shown = whole.length === run.steps.size ? whole : fitting(false);
  shown.sort(([left], [right]) => left.position - right.position);
  const hidden = run.steps.size - shown.length;
  return [...shown.map(([, view]) => view), ...(hidden > 0 ? [cutMark(hidden, "steps")] : [])];
}

/** With `isWhole`, all steps are shown, and so is what follows this one. */
function viewStep(run: Run, step: Step, room: number, isWhole: boolean): JsonObject {
  const {
    id,
    title = null,
    tool,
    args,
    depends_on,
    requires_approval,
    max_attempts,
    branch,
    branches,
  } = step.definition;
  const escalation = run.escalations.get(step.escalation_id ?? "");
  const effects = escalation?.report.history.flatMap((attempt) => attempt.effects) ?? [];
  return withoutBlanks({
    id,
    title: title && !saysTheSame(title, tool ?? "") ? excerpt(title, room / 2) : null,
    tool,
    args: excerpt(args, room),
    depends_on: firstOf(depends_on, SHOWN_LINKS, "steps"),
    requires_approval: requires_approval || undefined,
    max_attempts,
    branch,
    branches: branches && firstOf(branches, SHOWN_LINKS, "branches"),
    live_branch: step.live_branch,
    status: step.status === "pending" ? null : step.status,
    waits_for_person: escalation?.reason,
    may_have_taken_effect: step.outcome_unknown || undefined,
    error: excerpt(step.error?.message ?? escalation?.report.last_error ?? null, room / 2),
    effects: excerpt(effects, room / 2),
    output: step.output === null ? undefined : excerpt(step.output, room),
    followed_by: isWhole ? null : firstOf(step.dependants, 4, "steps"),
  });
}
