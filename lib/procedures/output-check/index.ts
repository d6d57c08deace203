export { judgeRunWithModel, type RunJudgement } from "./judge-run";
export { judgeStepWithModel, type StepJudgement } from "./judge-step";
export type { PlanEntry } from "./input";
export { unjudged } from "./judge-cases";
