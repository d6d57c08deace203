import { BUILT_IN_MODES } from "../../core/check/built-in-modes";
import { criteriaOf, type CheckedStep } from "../../core/check/checked-step";
import { isEnabled, type CheckSettings } from "../../core/check/failure-mode";
import { isFinding, type StepVerdict } from "../../core/check/report";
import type { Json, JsonObject } from "../../core/json";
import { riskOfEffect, riskRank, type Risk } from "../../core/plan/tool";
import { cutMark, excerpt, firstOf, withoutBlanks } from "../model/excerpt";
import { isBinding } from "./reply";

/** A step of the run around the one that is judged. Its output is shown if the judged step read it. */
export type PlanEntry = Pick<CheckedStep, "id" | "name" | "reads"> & Partial<Pick<CheckedStep, "output">>;

export interface Background {
  goal: string;
  risk_level: Risk;
  plan: readonly PlanEntry[];
  settings: CheckSettings;
}

/** A step with an output, and what the rules made of it. */
export interface Case {
  step: CheckedStep;
  output: Json;
  ruleVerdict: StepVerdict;
}

/** Undefined for a step with nothing to judge: it was skipped, it reported its failure, or its result is lost. */
export function caseOf(step: CheckedStep, ruleVerdict: StepVerdict): Case | undefined {
  const { output, error, skipped } = step;
  return output === undefined || error !== undefined || skipped ? undefined : { step, output, ruleVerdict };
}

const MOST_PLAN_STEPS = 30;
const MOST_READS = 5;

export function inputOf(background: Background, cases: readonly Case[], room: number): JsonObject {
  const { goal, plan, settings } = background;
  const read = new Set(cases.flatMap(({ step }) => step.reads));
  const judged = new Set(cases.map(({ step }) => step.id));
  const sources = plan.filter(({ id, output }) => read.has(id) && !judged.has(id) && output !== undefined);
  const modes = [...BUILT_IN_MODES, ...settings.added].filter((mode) =>
    cases.some(({ step: { tool } }) => {
      const applies = !("tools" in mode) || mode.tools?.includes(tool.name) !== false;
      return applies && isEnabled(settings, mode.id, tool.name);
    }),
  );
  return withoutBlanks({
    known_failure_modes: excerpt(
      modes.map(({ id, description }) => `${id}: ${description}`),
      room / 6,
    ),
    goal: excerpt(goal, room / 15),
    plan: plan.length > 1 ? excerpt(outline(plan, judged, read), room / 8) : null,
    trace: firstOf(
      sources.map(({ id, output = null }) => ({ id, output })),
      MOST_READS,
      "steps",
    ).map((source) => excerpt(source, room / 8 / Math.min(sources.length, MOST_READS))),
    steps_to_judge: cases.map((item) => describe(item, background.risk_level, (room * 0.6) / cases.length)),
  });
}

/** The whole of a small plan. Of a large one, the judged steps and their neighbours in the data flow. */
function outline(plan: readonly PlanEntry[], judged: ReadonlySet<string>, read: ReadonlySet<string>): Json[] {
  const isNear = ({ id, reads }: PlanEntry): boolean =>
    judged.has(id) || read.has(id) || reads.some((source) => judged.has(source));
  const shown = plan.length <= MOST_PLAN_STEPS ? plan : plan.filter(isNear).slice(0, MOST_PLAN_STEPS);
  const entries = shown.map(({ id, name, reads }) => ({ id, name, reads: firstOf(reads, MOST_READS, "steps") }));
  return shown.length < plan.length ? [...entries, cutMark(plan.length - shown.length, "steps")] : entries;
}

function describe({ step, output, ruleVerdict }: Case, runRisk: Risk, room: number): JsonObject {
  const { tool } = step;
  const ownRisk = riskOfEffect(tool.effect);
  const { status, failure_mode, evidence } = ruleVerdict;
  return withoutBlanks({
    step_id: step.id,
    tool: withoutBlanks({
      name: tool.name,
      description: excerpt(tool.description ?? null, room / 15),
      effect: tool.effect,
    }),
    risk_level: riskRank(ownRisk) > riskRank(runRisk) ? ownRisk : runRisk,
    args: excerpt(step.args, room / 6),
    expect: excerpt(step.expect ?? null, room / 10),
    success_criteria: excerpt(criteriaOf(step), Math.max(room / 4, 1000)),
    reported_effects: excerpt([...(step.effects ?? [])], room / 15),
    rule_finding: isFinding(ruleVerdict)
      ? { status, failure_mode, binding: isBinding(ruleVerdict), evidence: excerpt(evidence, room / 8) }
      : null,
    output: excerpt(output, room * 0.7),
  });
}
