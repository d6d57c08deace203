import { aboutEscalation } from "../escalation/close";
import type { Escalation } from "../escalation/escalation";
import { resolveEscalation } from "../escalation/resolve";
import { raised } from "../escalation/urgency";
import { rejectPatch } from "../patch/approval";
import { awaitsDecision } from "../patch/patch";
import { Refusal } from "../refusal";
import { Decision } from "../run/decision";
import { abortRun } from "../run/lifecycle";
import { get } from "../run/lookup";
import { escalationItem, patchItem, routeAfter, type Item } from "./route-item";
import type { DeadlineAction, Route } from "./routing";

const EXPIRED = "Nobody decided before the deadline, so this expired. No person rejected it.";

/** Does what an escalation's deadline says, if it is due. One that offers no such action is raised instead. */
export function passEscalationDeadline(decision: Decision, id: string): void {
  const escalation = get(decision.run, "escalations", id);
  const { deadline, resolution } = escalation;
  if (resolution || !deadline || deadline.at > decision.at) return;
  const decides = deadline.action === "reject" || deadline.action === "abort";
  carryOut(
    decision,
    escalation,
    decides && !resolves(decision, escalation, deadline.action) ? "raise" : deadline.action,
  );
}

function carryOut(decision: Decision, escalation: Escalation, action: DeadlineAction): void {
  const route = routeOnceOverdue(decision, escalationItem(escalation), escalation, action);
  decision.conclude({ type: "escalation.overdue", data: { ...aboutEscalation(escalation), ...route, action } });
  if (action !== "reject" && action !== "abort") return;
  resolveEscalation(decision, escalation.id, { action, digest: null, note: EXPIRED });
}

/** Tries it on a copy, since only the validator knows whether the steps can be dropped without a reviewer. */
function resolves(
  { run, actor, now, circumstances }: Decision,
  escalation: Escalation,
  action: DeadlineAction,
): boolean {
  const trial = new Decision(run, actor, now, circumstances);
  try {
    carryOut(trial, escalation, action);
  } catch (error) {
    if (error instanceof Refusal) return false;
    throw error;
  }
  return get(trial.run, "escalations", escalation.id).resolution !== null;
}

export function passPatchDeadline(decision: Decision, id: string): void {
  const patch = get(decision.run, "patches", id);
  const { deadline, assessment, urgency } = patch;
  if (!awaitsDecision(patch) || !assessment || !urgency || !deadline || deadline.at > decision.at) return;
  const { action } = deadline;
  const route = routeOnceOverdue(decision, patchItem(assessment), { ...patch, urgency }, action);
  decision.conclude({ type: "patch.overdue", data: { patch_id: id, ...route, action } });
  if (action === "reject") rejectPatch(decision, id, EXPIRED);
  if (action === "abort") abortRun(decision, EXPIRED);
}

function routeOnceOverdue(decision: Decision, item: Item, route: Route, action: DeadlineAction): Route {
  const { urgency, queue, deadline } = route;
  if (action === "raise" && raised(urgency) !== urgency) return routeAfter(decision, item, route, raised(urgency));
  return { urgency, queue: (action === "reroute" && deadline?.queue) || queue, deadline: null };
}
