import { get } from "../run/lookup";
import { toolNamed, type Run, type Step } from "../run/state";
import { count, listOf } from "../text";
import type { PlannedRoute } from "./plan-route";

/** Why a route may not be taken without a person. Empty if it may. Each completes "It needs a person, because …". */
export function needForPerson(run: Run, { decided, patch }: PlannedRoute): string[] {
  if (!patch) return ["there is no decision point with a way left to go back to"];
  const { risk, diff } = patch.assessment;
  const { backtracks, max_backtracks, risk_level, vetoed_tools } = run.brief;
  const withEffect = new Set([
    ...diff.side_effects.map((effect) => effect.step_id),
    ...decided.abandoned_step_ids.filter((id) => leftAnEffect(run, get(run, "steps", id))),
  ]);
  const undoesPerson =
    (!patch.declared && vetoed_tools.includes(decided.next_action?.tool_name ?? "")) ||
    diff.steps.some(({ step_id, change, status_before, status_after }) => {
      const rewritten = change === "changed" && !decided.dead_end_detected;
      const broughtBack = status_before === "skipped" && status_after === "pending";
      return (rewritten || broughtBack) && run.steps.get(step_id)?.by_person;
    });
  const isHeld = run.head.held || diff.steps.some(({ step_id }) => run.steps.get(step_id)?.holds.length);
  const spent = backtracks.filter(({ status }) => status === "applied").length >= max_backtracks;
  return [
    spent && `the budget of ${count(max_backtracks, "backtrack")} is spent`,
    decided.confidence === "low" && "the confidence is low",
    !patch.declared && risk !== "low" && `the way on is not a declared branch, and its risk is ${risk}`,
    withEffect.size > 0 && `the work that it gives up had a side effect (${listOf([...withEffect])})`,
    risk_level === "high" && "the run's risk level is high",
    undoesPerson && "it would undo what a person decided",
    isHeld && "a person is already deciding about these steps",
  ].filter((reason) => reason !== false);
}

function leftAnEffect(run: Run, { definition, status, effects, took_effect, outcome_unknown }: Step): boolean {
  const writes = definition.tool !== undefined && toolNamed(run, definition.tool).effect !== "read";
  return effects.length > 0 || (writes && (took_effect || outcome_unknown || status === "running"));
}
