import { SYSTEM } from "../../lib/core/actor";
import { planRoute } from "../../lib/core/dead-end/plan-route";
import { meetDeadEnd } from "../../lib/core/dead-end/recover";
import type { Recovery, RouteDraft } from "../../lib/core/dead-end/recovery";
import { routeByRules } from "../../lib/core/dead-end/route-by-rules";
import { stringifyJson } from "../../lib/core/json";
import { DEFAULT_POLICY } from "../../lib/core/policy";
import { Decision } from "../../lib/core/run/decision";
import { isForAPerson } from "../../lib/core/run/retry-rule";
import type { Run } from "../../lib/core/run/state";
import { finalFailure } from "../../lib/library/final-failure";
import { findRouteWithModel } from "../../lib/procedures/dead-end";
import type { CaseOf } from "../case";
import { meaningOf } from "./compare-plans";
import type { Procedure, Score } from "./procedure";

type DeadEnd = { run: Run; recovery: Recovery };

export const backtrack: Procedure<CaseOf<"backtrack">> = {
  rules(item, run) {
    const met = deadEndOf(item, run);
    return scoreRoute(item, met, { route: routeByRules(met.run, met.recovery) });
  },
  async model(item, run, call) {
    const met = deadEndOf(item, run);
    return scoreRoute(item, met, await findRouteWithModel({ ...call, ...met }));
  },
};

export function deadEndOf({ step_id }: CaseOf<"backtrack">, run: Run): DeadEnd {
  const { reason, error } = finalFailure(run, step_id);
  if (isForAPerson(reason, error)) throw new Error(`The failure of "${step_id}" goes to a person, and is no dead end`);
  const decision = new Decision(run, SYSTEM, new Date(), { policy: DEFAULT_POLICY, hasModel: true, outage: false });
  meetDeadEnd(decision, step_id, "failure", error.message);
  return { run: decision.run, recovery: decision.run.brief.backtracks.at(-1) as Recovery };
}

export function scoreRoute({ expect }: CaseOf<"backtrack">, { run, recovery }: DeadEnd, draft: RouteDraft): Score {
  if ("problem" in draft) return { outcome: "refused", detail: draft.problem };
  const planned = planRoute(run, recovery, draft.route);
  if ("faults" in planned) return { outcome: "refused", detail: stringifyJson(planned.faults) };
  const { dead_end_detected, backtrack_target_step_id, alternative_branch_id, next_action } = planned.decided;
  const { target, branches = [], call } = expect;
  const isDeadEnd = target !== null || !call;
  const rightTarget = dead_end_detected === isDeadEnd && backtrack_target_step_id === target;
  const makesCall =
    call?.tool === next_action?.tool_name &&
    meaningOf(run, call?.args ?? {}) === meaningOf(run, next_action?.arguments ?? {});
  const feasible = planned.patch !== null && (makesCall || branches.includes(alternative_branch_id ?? ""));
  const hasWayOn = call !== undefined || branches.length > 0;
  return {
    outcome: rightTarget && feasible === hasWayOn ? "right" : planned.patch ? "wrong" : "asked",
    detail: stringifyJson(draft.route),
    counts: {
      "right target": rightTarget,
      feasible,
      infeasible: planned.patch !== null && !feasible,
      "false dead end": dead_end_detected && !isDeadEnd,
    },
  };
}
