export { checkOutputs } from "./check-outputs";
export { InputError } from "./input-error";
export { patchPlan } from "./patch-plan";
export { recoverFromDeadEnd } from "./recover-from-dead-end";
export { reportEscalation } from "./report-escalation";
export type * from "./types";
