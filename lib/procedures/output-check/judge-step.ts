import type { CheckedStep } from "../../core/check/checked-step";
import type { StepVerdict } from "../../core/check/report";
import type { ModelCall } from "../model";
import { caseOf, type Background } from "./input";
import { judgeCases, unjudged } from "./judge-cases";

export interface StepJudgement extends ModelCall, Background {
  step: CheckedStep;
  /** What `checkStep` made of it. */
  ruleVerdict: StepVerdict;
}

/** Judges one output against its success criteria. Rejects only on abort. */
export async function judgeStepWithModel(judgement: StepJudgement): Promise<StepVerdict> {
  const { step, ruleVerdict } = judgement;
  const item = caseOf(step, ruleVerdict);
  if (!item) return ruleVerdict;
  const judged = await judgeCases(judgement, judgement, [item]);
  return "problem" in judged ? unjudged(ruleVerdict, judged.problem) : (judged.verdicts[0] ?? ruleVerdict);
}
