import { sha256 } from "../hash";
import { DEFAULT_BACKOFF_MS, DEFAULT_MAX_ATTEMPTS, type StepDefinition } from "../plan/step";
import type { Tool } from "../plan/tool";
import { OUTPUT_REFUSED, type AttemptError } from "./attempt";

export type FailureReason = "OUTCOME_UNKNOWN" | "RETRY_BUDGET_EXHAUSTED" | "NON_RETRYABLE_ERROR";

const SAME_CALL_FAILURES = 3;
const SAME_TOOL_FAILURES = 5;
const LONGEST_BACKOFF_MS = 60_000;
const LONGEST_RETRY_AFTER_S = 7 * 86_400;

function wasCutOff({ kind, code }: AttemptError): boolean {
  return kind === "timeout" || kind === "connection" || code === OUTPUT_REFUSED;
}

/** Whether the call may have taken effect, so that making it again could do so twice. */
export function outcomeIsUnknown(tool: Tool, error: AttemptError): boolean {
  const unexplained = (error.kind === "server" || error.kind === "other") && error.retryable === undefined;
  return !tool.idempotent && (wasCutOff(error) || unexplained);
}

/** Why a person is called after a planned step's failure, or null for another attempt. `failures` counts this one. */
export function reasonInPlan(
  step: StepDefinition,
  tool: Tool,
  error: AttemptError,
  failures: number,
): FailureReason | null {
  if (outcomeIsUnknown(tool, error)) return "OUTCOME_UNKNOWN";
  const retryable = error.retryable ?? (error.kind !== "auth" && error.kind !== "invalid");
  if (!retryable || error.code === OUTPUT_REFUSED) return "NON_RETRYABLE_ERROR";
  return failures < (step.max_attempts ?? DEFAULT_MAX_ATTEMPTS) ? null : "RETRY_BUDGET_EXHAUSTED";
}

/** Another branch is no answer to a doubt about a side effect, or to missing rights. */
export function isForAPerson(reason: FailureReason, error: AttemptError): boolean {
  return reason === "OUTCOME_UNKNOWN" || error.kind === "auth";
}

/** Why a person is called after a failure in an open run, or null if the error goes back to the agent. */
export function reasonInOpenRun(tool: Tool, error: AttemptError, stuck: boolean): FailureReason | null {
  if (!tool.idempotent && wasCutOff(error)) return "OUTCOME_UNKNOWN";
  if (error.code === OUTPUT_REFUSED) return "NON_RETRYABLE_ERROR";
  return stuck ? "RETRY_BUDGET_EXHAUSTED" : null;
}

/** Given the failures in a call's tallies: those that show its agent to be stuck, if it is. */
export function stuckStreak([sameCall = [], sameTool = []]: string[][]): string[] | undefined {
  if (sameCall.length < SAME_CALL_FAILURES && sameTool.length < SAME_TOOL_FAILURES) return undefined;
  return sameTool.length > sameCall.length ? sameTool : sameCall;
}

/** Doubles with each failure. The jitter, up to a quarter more, comes from the attempt's id and so is repeatable. */
export function backoffMs(step: StepDefinition, error: AttemptError, failures: number, attemptId: string): number {
  const first = step.backoff_ms ?? DEFAULT_BACKOFF_MS;
  const doubled = Math.min(first * 2 ** (failures - 1), Math.max(first, LONGEST_BACKOFF_MS));
  const jitter = 1 + Number.parseInt(sha256(attemptId).slice(0, 4), 16) / 0xffff / 4;
  return Math.ceil(Math.max(doubled * jitter, Math.min(error.retry_after_s ?? 0, LONGEST_RETRY_AFTER_S) * 1000));
}
