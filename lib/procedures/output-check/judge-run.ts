import { reportFromVerdicts } from "../../core/check/check-run";
import { checkStep } from "../../core/check/check-step";
import type { CheckedRun } from "../../core/check/checked-step";
import type { CheckSettings } from "../../core/check/failure-mode";
import { isFinding, type CheckReport, type StepVerdict } from "../../core/check/report";
import { count } from "../../core/text";
import type { ModelCall } from "../model";
import { caseOf, type Case } from "./input";
import { judgeCases, unjudged } from "./judge-cases";
import type { Judged } from "./reply";

export interface RunJudgement extends ModelCall {
  run: CheckedRun;
  settings: CheckSettings;
}

const STEPS_IN_A_CALL = 6;
const MOST_STEPS = 60;

/** Checks a whole run by the rules, then has the model judge its outputs. Rejects only on abort. */
export async function judgeRunWithModel({ run, settings, ...call }: RunJudgement): Promise<CheckReport> {
  const checked = run.steps.map((step) => ({ step, verdict: checkStep(step, settings) }));
  const cases = checked.flatMap(({ step, verdict }) => caseOf(step, verdict) ?? []);
  const first = new Set(cases.toSorted((a, b) => priorityOf(b) - priorityOf(a)).slice(0, MOST_STEPS));
  const chosen = cases.filter((item) => first.has(item));
  const background = { goal: run.goal, risk_level: run.risk_level, plan: run.steps, settings };

  const verdicts = new Map<string, StepVerdict>();
  const summaries = new Set<string>();
  let problem: string | undefined;
  for (let start = 0; start < chosen.length; start += STEPS_IN_A_CALL) {
    const batch = chosen.slice(start, start + STEPS_IN_A_CALL);
    // A person must look now in any case, and a model that is down would make them wait for every batch.
    const judged: Judged | { problem: string } =
      problem === undefined ? await judgeCases(call, background, batch) : { problem };
    if ("problem" in judged) problem = judged.problem;
    const found =
      "problem" in judged ? batch.map((item) => unjudged(item.ruleVerdict, judged.problem)) : judged.verdicts;
    for (const verdict of found) verdicts.set(verdict.step_id, verdict);
    summaries.add("problem" in judged ? judged.problem : judged.summary);
  }

  const report = reportFromVerdicts(
    run,
    checked.map(({ step, verdict }) => verdicts.get(step.id) ?? verdict),
  );
  const left = cases.length - chosen.length;
  if (left > 0) summaries.add(`Only the rules checked ${count(left, "step")}: the model judges ${MOST_STEPS} at most.`);
  return { ...report, summary: [report.summary, ...summaries].filter(Boolean).join(" ") };
}

/** Criteria in words come first, since only the model can judge them; then findings, then side effects. */
function priorityOf({ step, ruleVerdict }: Case): number {
  if (ruleVerdict.success_criteria !== "none") return 3;
  return isFinding(ruleVerdict) ? 2 : step.tool.effect === "read" ? 0 : 1;
}
