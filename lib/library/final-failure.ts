import { DEFAULT_MAX_ATTEMPTS } from "../core/plan/step";
import type { AttemptError } from "../core/run/attempt";
import { get } from "../core/run/lookup";
import { reasonInPlan, type FailureReason } from "../core/run/retry-rule";
import { toolNamed, type Run } from "../core/run/state";
import { InputError } from "./input-error";
import { stepFault } from "./read-input";

/** Why a step gets no further attempt. Throws an `InputError` if it has not failed, or is due another. */
export function finalFailure(run: Run, stepId: string): { reason: FailureReason; error: AttemptError } {
  const { definition, status, error, failure_ids } = get(run, "steps", stepId);
  const refuse = (code: string, complaint: string): InputError => new InputError([stepFault(code, stepId, complaint)]);
  if (status !== "failed") throw refuse("not_failed", `is ${status}, not failed`);
  if (error === null || failure_ids.length === 0) throw refuse("not_failed", "has no attempt that ended in an error");
  const reason = reasonInPlan(definition, toolNamed(run, definition.tool ?? ""), error, failure_ids.length);
  if (reason) return { reason, error };
  const used = `${failure_ids.length} of its ${definition.max_attempts ?? DEFAULT_MAX_ATTEMPTS} attempts`;
  throw refuse(
    "attempts_left",
    `has used ${used}, and its error is retryable. Try it again, or lower \`max_attempts\``,
  );
}
