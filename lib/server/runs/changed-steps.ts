import type { RunEventBody, RunEventType } from "../../core/run/events";

type WithoutContent<Each> = Each extends unknown ? Omit<Each, "content"> : never;
export type Happening = WithoutContent<RunEventBody>;

/** These change nothing that a run shows beyond its summary and the step that they name. */
const LOCAL = new Set<RunEventType>([
  "run.paused",
  "run.resumed",
  "run.context_added",
  "call.made",
  "call.joined",
  "call.repeated",
  "step.approved",
  "step.preapproved",
  "step.branch_taken",
  "attempt.started",
  "attempt.interrupted",
  "check.gated",
  "escalation.claimed",
  "escalation.released",
  "escalation.assigned",
  "escalation.routed",
  "escalation.snoozed",
  "escalation.commented",
  "escalation.reported",
  "model.tried",
  "secret.revealed",
]);

/** The steps that these events of a live run may have changed; or null, if they may have changed more. */
export function changedSteps(events: readonly Happening[]): string[] | null {
  if (!events.every(isLocal)) return null;
  return [...new Set(events.flatMap(({ data }) => ("step_id" in data ? (data.step_id ?? []) : [])))];
}

function isLocal({ type, data }: Happening): boolean {
  switch (type) {
    // Any other ending is that of an attempt which a patch left to finish, and releases the steps that waited for it.
    case "attempt.succeeded":
      return data.then === "succeeded" || data.then === "checking";
    case "attempt.failed":
      return data.then === "failed" || data.retry_at !== null;
    case "escalation.opened":
      return data.recovery_id === undefined;
    // Accepting the findings of a whole check vouches for each of their steps.
    case "escalation.resolved":
      return data.action !== "accept";
    default:
      return LOCAL.has(type);
  }
}
