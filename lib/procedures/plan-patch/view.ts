import type { Json, JsonObject } from "../../core/json";
import type { Operation } from "../../core/patch/operation";
import type { Patch } from "../../core/patch/patch";
import type { Tool } from "../../core/plan/tool";
import type { Run, Step } from "../../core/run/state";
import { cutMark, excerpt, firstOf, sizeOf, withoutBlanks } from "../model/excerpt";
import { rankSteps, rankTools } from "./relevance";

/** So many of a step's links and of the run's constraints are shown. The others are kept whatever the model writes. */
export const SHOWN_LINKS = 12;
export const SHOWN_CONSTRAINTS = 20;

export function shownConstraint(constraint: string): string {
  return String(excerpt(constraint, 300));
}

/** What the model sees, in about `room` characters. The operator's latest words come on top of that, and uncut. */
export function viewForPatch(run: Run, patch: Patch, room: number): JsonObject {
  const { focus, others } = rankSteps(run, patch);
  const { goal, risk_level, constraints, guidance } = run.brief;
  const tools = viewTools(rankTools(run, patch, focus), room * 0.3);
  const brief = withoutBlanks({
    goal: excerpt(goal, room / 12),
    risk_level,
    open: run.head.open || undefined,
    constraints: firstOf(constraints, SHOWN_CONSTRAINTS, "constraints").map(shownConstraint),
    told_to_agent: guidance.slice(-3).map(({ text }) => excerpt(text, room / 60)),
  });
  const operator = viewOperator(patch, room);
  const earlier = patch.patch_operations.map((operation) => viewOperation(operation, room / 20));
  const draft = earlier.length > 0 ? excerpt(earlier, room / 4) : undefined;
  const left = Math.max(room - sizeOf(tools) - sizeOf(brief) - sizeOf(draft), room / 3);
  return withoutBlanks({ tools, run: brief, steps: viewSteps(run, focus, others, left), draft, operator });
}

function viewOperator({ type, step_id, instruction, notes, clarifications }: Patch, room: number): JsonObject {
  const exchanges = clarifications.map(({ question, answer }, index) =>
    withoutBlanks({
      asked: question && excerpt(question, room / 40),
      said: index === clarifications.length - 1 ? answer : excerpt(answer, room / 10),
    }),
  );
  const skipped = Math.max(0, exchanges.length - 8);
  return withoutBlanks({
    type,
    selected_step: step_id,
    instruction,
    notes: excerpt(notes, room / 6),
    later: skipped > 0 ? [cutMark(skipped, "exchanges"), ...exchanges.slice(skipped)] : exchanges,
  });
}

function viewOperation(operation: Operation, room: number): Json {
  return excerpt(withoutBlanks(operation), room);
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
