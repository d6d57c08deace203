import { mayReview, type Actor } from "../actor";
import type { Call, Gate } from "../escalation/escalation";
import { Refusal } from "../refusal";
import type { Run } from "../run/state";
import { listOf } from "../text";
import { evaluate } from "./condition";
import type { ApprovalRule } from "./rules";
import { inScope, type Subject } from "./scope";
import type { StandingApproval } from "./standing-approval";

type GatedCall = Pick<Call, "tool" | "effect" | "args">;

export interface Requirement extends Gate {
  needsReviewer: boolean;
}

/** What the rules ask of a call, or null if none applies. A condition that cannot be evaluated applies. */
export function requirementOf(rules: ApprovalRule[], brief: Subject["brief"], call: GatedCall): Requirement | null {
  const subject = { brief, tools: [call.tool], effects: [call.effect] };
  const applying = rules.flatMap((rule) => {
    if (!inScope(rule, subject)) return [];
    const outcome = rule.condition === undefined ? { holds: true } : evaluate(rule.condition, call.args);
    if ("problem" in outcome) return { rule, problem: outcome.problem };
    return outcome.holds ? { rule, problem: null } : [];
  });
  if (applying.length === 0) return null;
  const [named, ...others] = applying.flatMap(({ rule }) => (rule.people ? [rule.people] : []));
  return {
    rules: applying.map(({ rule, problem }) => ({ name: rule.name, problem })),
    people: named?.filter((email) => others.every((list) => list.includes(email))) ?? null,
    needsReviewer: applying.some(({ rule }) => rule.approver === "reviewer"),
  };
}

/** Why policy does not let this person approve the call, if it does not. */
export function objectionTo(actor: Actor, requirement: Requirement | null): Refusal | null {
  if (!requirement) return null;
  const { rules, people, needsReviewer } = requirement;
  const policy = `Policy (${listOf(rules.map(({ name }) => name))})`;
  if (needsReviewer && !mayReview(actor)) {
    return new Refusal("forbidden", "reviewer_required", `${policy} lets only a reviewer approve this`);
  }
  if (people === null || people.includes(actor.name.toLowerCase())) return null;
  const who = people.length > 0 ? `only ${listOf(people)}` : "nobody, as no person is on all of its lists,";
  return new Refusal("forbidden", "approver_not_named", `${policy} lets ${who} approve this`);
}

/** A standing approval counts only where its giver could have approved the call by hand. */
export function covers(
  approval: StandingApproval,
  { head, brief }: Pick<Run, "head" | "brief">,
  call: GatedCall,
  requirement: Requirement | null,
  at: string,
): boolean {
  const { tool, agent, run_id, until, condition, revoked_at, granted_by } = approval;
  if (tool !== call.tool || revoked_at !== null || (until !== null && until <= at)) return false;
  if ((agent ?? brief.agent.name) !== brief.agent.name || (run_id ?? head.id) !== head.id) return false;
  const outcome = condition === null ? { holds: true } : evaluate(condition, call.args);
  return "holds" in outcome && outcome.holds && objectionTo(granted_by, requirement) === null;
}
