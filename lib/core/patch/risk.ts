import { sameJson } from "../json";
import { riskOfEffect, riskRank, type Effect, type Risk } from "../plan/tool";
import { isGated } from "../run/prepare-call";
import { allSteps } from "../run/lookup";
import type { Run } from "../run/state";
import { listOf } from "../text";
import type { Assessment, StepChange } from "./patch";

export interface RiskVerdict {
  risk: Risk;
  /** Each completes "The risk is high, because …". */
  reasons: string[];
}

const EFFECT_WORDS: Record<Effect, string> = {
  read: "only reads",
  write: "writes",
  financial: "moves money",
  delete: "deletes",
};

/** The risk rule. `askedFor` has the effects of calls that guidance asks an open run's agent to make. */
export function riskOf(run: Run, diff: Assessment["diff"], askedFor: readonly Effect[], byAgent: boolean): RiskVerdict {
  const found: [Risk, string][] = [];
  for (const effect of ["financial", "delete", "write"] as const) {
    const ids = diff.steps.filter((change) => change.effect === effect).map((change) => change.step_id);
    if (ids.length > 0)
      found.push([riskOfEffect(effect), `it touches work that ${EFFECT_WORDS[effect]} (${listOf(ids)})`]);
    if (askedFor.includes(effect))
      found.push([riskOfEffect(effect), `it asks for a call that ${EFFECT_WORDS[effect]}`]);
  }
  const overturned = diff.side_effects.filter((effect) => effect.happened === "yes").map((effect) => effect.step_id);
  if (overturned.length > 0) found.push(["high", `it invalidates a finished side effect (${listOf(overturned)})`]);
  const ungated = approvalsRemoved(run, diff.steps, byAgent);
  if (ungated.length > 0) found.push(["high", `it removes an approval (${listOf(ungated)})`]);
  const kept = new Set(diff.constraints?.after);
  if (diff.constraints?.before.some((constraint) => !kept.has(constraint))) {
    found.push(["high", "it changes or drops a constraint"]);
  }
  if (run.brief.risk_level === "high") found.push(["high", "the run's risk level is high"]);

  const risk = found.reduce<Risk>((most, [level]) => (riskRank(level) > riskRank(most) ? level : most), "low");
  const reasons = found.filter(([level]) => level === risk).map(([, reason]) => reason);
  return { risk, reasons: reasons.length > 0 ? reasons : ["it touches nothing that has a side effect"] };
}

/**
 * The steps that lose their gate, or get round one. A person who drops a gated step only stops it. An agent could
 * bring it back ungated in its next revision, so for an agent, dropping one counts, and so does an ungated twin.
 */
export function approvalsRemoved(run: Run, changes: readonly StepChange[], byAgent: boolean): string[] {
  const wasGated = ({ before }: StepChange): boolean => before !== null && isGated(run, before);
  const isDropped = ({ change }: StepChange): boolean => change === "removed" || change === "skipped";
  const guarded = byAgent
    ? allSteps(run).flatMap(({ definition }) => (isGated(run, definition) ? [definition.tool] : []))
    : changes.filter((change) => isDropped(change) && wasGated(change)).map((change) => change.before?.tool);
  const guardedTools = new Set(guarded);
  return changes
    .filter((change) => {
      if (isDropped(change)) return byAgent && wasGated(change);
      if (!change.after || change.after === change.before || isGated(run, change.after)) return false;

      return wasGated(change) || (makesAnotherCall(change) && guardedTools.has(change.after.tool));
    })
    .map((change) => change.step_id);
}

export function makesAnotherCall({ before, after }: StepChange): boolean {
  return after !== null && (after.tool !== before?.tool || !sameJson(after.args, before?.args));
}
