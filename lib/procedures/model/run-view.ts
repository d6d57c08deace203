import type { Json, JsonObject } from "../../core/json";
import type { Tool } from "../../core/plan/tool";
import type { Run, Step } from "../../core/run/state";
import { cutMark, excerpt, firstOf, sizeOf, withoutBlanks } from "./excerpt";

/** So many of a step's links are shown. */
export const SHOWN_LINKS = 12;

/** The agent of an open run may call a tool that it never declared. */
export function toolChoices({ head, catalog }: Run): string[] {
  return head.open ? [] : catalog.present.map(({ name }) => name);
}

/** Tools with their schemas while those fit, and then by name alone. They keep one order, for the endpoint's cache. */
export function viewTools(ranked: Tool[], room: number): Json[] {
  const described = takeWhileFitting(ranked, room * 0.8, (tool) => {
    const { name, effect, description = null, compensate_with, requires_approval, input_schema = null } = tool;
    return withoutBlanks({
      name,
      effect,
      description: excerpt(description, room / 20),
      compensate_with,
      requires_approval,
      input_schema: excerpt(input_schema, room / 5),
    });
  });
  const named = takeWhileFitting(ranked.slice(described.length), room * 0.2, (tool) => tool.name);
  const shown = [...described, ...named].sort(([left], [right]) => (left.name < right.name ? -1 : 1));
  const hidden = ranked.length - shown.length;
  return [...shown.map(([, view]) => view), ...(hidden > 0 ? [cutMark(hidden, "tools")] : [])];
}

export function viewSteps(run: Run, focus: Step[], others: Step[], room: number): Json[] {
  const share = room / (focus.length + others.length) / 2;
  const shown = takeWhileFitting([...focus, ...others], room, (step, index) =>
    viewStep(run, step, Math.max(share, room / (index < focus.length ? 14 : 40))),
  ).sort(([left], [right]) => left.position - right.position);
  const hidden = run.steps.size - shown.length;
  return [...shown.map(([, view]) => view), ...(hidden > 0 ? [cutMark(hidden, "steps")] : [])];
}

function viewStep(run: Run, step: Step, room: number): JsonObject {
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
    title: excerpt(title, room / 2),
    tool,
    args: excerpt(args, room),
    depends_on: firstOf(depends_on, SHOWN_LINKS, "steps"),
    requires_approval: requires_approval || undefined,
    max_attempts,
    branch,
    branches: branches && firstOf(branches, SHOWN_LINKS, "branches"),
    live_branch: step.live_branch,
    status: step.status,
    waits_for_person: escalation?.reason,
    may_have_taken_effect: step.outcome_unknown || undefined,
    error: excerpt(step.error?.message ?? escalation?.report.last_error ?? null, room / 2),
    effects: excerpt(effects, room / 2),
    output: step.output === null ? undefined : excerpt(step.output, room),
    followed_by: firstOf(step.dependants, 4, "steps"),
  });
}

/** The first item always fits. */
function takeWhileFitting<T>(items: T[], room: number, viewOf: (item: T, index: number) => Json): [T, Json][] {
  const taken: [T, Json][] = [];
  for (const [index, item] of items.entries()) {
    const view = viewOf(item, index);
    room -= sizeOf(view);
    if (room < 0 && index > 0) break;
    taken.push([item, view]);
  }
  return taken;
}
