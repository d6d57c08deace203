import type { Escalation, Reason, Urgency } from "../escalation/escalation";
import type { Assessment } from "../patch/patch";
import type { Decision } from "../run/decision";
import { DEFAULT_QUEUE, type Deadline, type Route } from "./routing";
import { inScope, type Subject } from "./scope";

/** An escalation or a proposed patch, as routing rules see it. */
export interface Item extends Omit<Subject, "brief"> {
  /** Null for a patch. */
  reason: Reason | null;
  needsReviewer: boolean;
}

export function escalationItem({
  reason,
  call,
  needs_reviewer,
}: Pick<Escalation, "reason" | "call" | "needs_reviewer">): Item {
  return { reason, needsReviewer: needs_reviewer, tools: call ? [call.tool] : [], effects: call ? [call.effect] : [] };
}

export function patchItem({ diff, requires_human_review }: Assessment): Item {
  return {
    reason: null,
    needsReviewer: requires_human_review,
    tools: diff.steps.flatMap(({ before, after }) => [before?.tool ?? [], after?.tool ?? []].flat()),
    effects: diff.steps.map(({ effect }) => effect),
  };
}

export function routeOf(decision: Decision, item: Item, urgency: Urgency): Route {
  return { urgency, queue: queueOf(decision, item, urgency), deadline: deadlineOf(decision, urgency) };
}

/** The route at a new urgency. An item that was moved stays where it is, unless the rules tell the two apart. */
export function routeAfter(decision: Decision, item: Item, before: Route, urgency: Urgency): Route {
  const route = routeOf(decision, item, urgency);
  return route.queue === queueOf(decision, item, before.urgency) ? { ...route, queue: before.queue } : route;
}

function queueOf({ circumstances, run }: Decision, item: Item, urgency: Urgency): string {
  const { reason, needsReviewer } = item;
  const rule = circumstances.policy.routing_rules.find(
    (rule) =>
      inScope(rule, { ...item, brief: run.brief }) &&
      (rule.kind === undefined || (rule.kind === "patch") === (reason === null)) &&
      (rule.reasons?.some((wanted) => wanted === reason) ?? true) &&
      (rule.urgencies?.includes(urgency) ?? true) &&
      (rule.needs_reviewer ?? needsReviewer) === needsReviewer,
  );
  return rule?.queue ?? DEFAULT_QUEUE;
}

function deadlineOf({ circumstances, now }: Decision, urgency: Urgency): Deadline | null {
  const rule = circumstances.policy.deadlines[urgency];
  if (!rule) return null;
  const at = new Date(now.getTime() + rule.after_s * 1000).toISOString();
  return { at, action: rule.action, queue: rule.queue ?? null };
}
