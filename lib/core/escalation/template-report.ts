import type { Attempt, ErrorKind } from "../run/attempt";
import { OUTPUT_REFUSED } from "../run/attempt";
import type { FailureReason } from "../run/retry-rule";
import { progressOf, type Run, type Step } from "../run/state";
import { clip, count, listOf } from "../text";
import type { Judgement } from "./escalation";

export type Advice = Pick<Judgement, "blocking_issue" | "recommended_human_action">;

const QUOTE_LENGTH = 200;

const REMEDIES: Record<ErrorKind, (tool: string) => string> = {
  timeout: (tool) => `Check whether the service behind ${tool} answers again and retry, or use another tool.`,
  connection: (tool) => `Check that the agent can reach the service behind ${tool} and retry, or use another tool.`,
  rate_limit: (tool) => `Wait until the rate limit on ${tool} has reset, or have it raised, and retry.`,
  server: (tool) => `Retry if the service behind ${tool} has recovered. If not, send the step to another tool.`,
  auth: (tool) => `Renew the agent's credentials or permissions for ${tool}, and retry.`,
  invalid: () => "Correct the step's arguments, or reject the step if it cannot be done.",
  other: () => "Remove the cause that the error names and retry, or change the step.",
};

/** `history` is not empty, and ends on the attempt that failed last. */
export function adviseOnFailure(reason: FailureReason, history: readonly Attempt[]): Advice {
  const { tool = "", error } = history.at(-1) ?? {};
  const quoted = clip(error?.message ?? "", QUOTE_LENGTH);
  if (error?.code === OUTPUT_REFUSED) {
    return {
      blocking_issue: `${tool} ran, but its output could not be delivered: ${quoted}`,
      recommended_human_action: "Provide a smaller output for the step, or skip it. A retry runs the tool again.",
    };
  }
  if (reason === "OUTCOME_UNKNOWN") {
    return {
      blocking_issue: `${tool} may or may not have taken effect${quoted ? `: ${quoted}` : "."}`,
      recommended_human_action: `Look in the system behind ${tool}. If the call took effect, provide its output; if not, retry.`,
    };
  }
  const how = reason === "RETRY_BUDGET_EXHAUSTED" ? `failed ${count(history.length, "time")}` : "failed for good";
  return {
    blocking_issue: `${tool} ${how}: ${quoted}`,
    recommended_human_action: REMEDIES[error?.kind ?? "other"](tool),
  };
}

export function summariseErrors(history: readonly Attempt[]): string {
  const errors = history.flatMap(({ error }) =>
    error ? [`"${clip(error.message, QUOTE_LENGTH)}" (${error.kind})`] : [],
  );
  if (errors.length === 0) return history.length === 0 ? "No attempt was made." : "No attempt failed.";
  const distinct = [...new Set(errors)];
  if (errors.length === 1) return `The one attempt failed with ${errors[0]}.`;
  if (distinct.length === 1) return `All ${errors.length} attempts failed with ${errors[0]}.`;
  const tallied = distinct.map((error) => `${errors.filter((other) => other === error).length} with ${error}`);
  return `${errors.length} attempts failed: ${listOf(tallied)}.`;
}

export function describeState({ head }: Run, step: Step | undefined, history: readonly Attempt[]): string {
  const { steps, unfinished } = progressOf(head);
  const effects = history.flatMap((attempt) => attempt.effects.map((effect) => clip(effect, QUOTE_LENGTH)));
  const sentences = [`${steps - unfinished} of ${count(steps, head.open ? "call" : "step")} finished.`];
  if (effects.length > 0) sentences.push(`Already changed by this step: ${listOf([...new Set(effects)])}.`);
  if (step && step.dependants.length > 0) sentences.push(`Waiting for it: ${listOf(step.dependants)}.`);
  return sentences.join(" ");
}
