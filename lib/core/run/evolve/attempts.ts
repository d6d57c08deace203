import { digestOf } from "../../hash";
import type { Json } from "../../json";
import type { AttemptError } from "../attempt";
import { find, get } from "../lookup";
import type { AttemptState, Run } from "../state";
import { talliesOf } from "../tallies";
import type { Handlers } from "./handlers";
import { changeStep } from "./steps";

export function resultDigest(result: { output: Json } | { error: AttemptError }): string {
  return digestOf("error" in result ? { error: result.error } : { output: result.output });
}

export const attemptHandlers: Handlers<"attempt."> = {
  "attempt.started": (run, { data, content, at }) => {
    const { attempt_id: id, step_id, ...call } = data;
    run.attempts.set(id, {
      id,
      step_id,
      ...call,
      args: content.args,
      status: "running",
      interrupted: false,
      started_at: at,
      ended_at: null,
      error: null,
      effects: [],
      result_digest: null,
    });
    const attempt_ids = [...get(run, "steps", step_id).attempt_ids, id];
    changeStep(run, step_id, {
      status: "running",
      attempt_ids,
      retry_at: null,
      took_effect: false,
      outcome_unknown: false,
      verdict: null,
    });
  },
  "attempt.succeeded": (run, { data, content, at }) => {
    const { output, effects } = content;
    const result_digest = resultDigest(content);
    endAttempt(run, data.attempt_id, { status: "succeeded", ended_at: at, error: null, effects, result_digest });
    if (data.then === null) return;
    const kept = data.then !== "pending" && data.then !== "skipped";
    changeStep(run, data.step_id, {
      status: data.then,
      output: kept ? output : null,
      effects,
      took_effect: true,
      error: null,
      outcome_unknown: false,
      retry_at: null,
      ...(data.then !== "held" && { superseded: null }),
    });
    if (data.then === "succeeded") forgetFailures(run, data.step_id);
  },
  "attempt.failed": (run, { data, content, at }) => {
    const { error, effects } = content;
    const ending = data.lapsed
      ? { status: "lapsed" as const }
      : { status: "failed" as const, result_digest: resultDigest(content) };
    endAttempt(run, data.attempt_id, { ...ending, ended_at: at, error, effects });
    if (data.then === null) return;
    const step = get(run, "steps", data.step_id);
    // A lapsed attempt that then reports its failure counts once.
    const withThis = (ids: string[]): string[] => [...new Set([...ids, data.attempt_id])];
    for (const [id, tally] of talliesOf(run, step)) {
      run.tallies.set(id, { ...tally, failure_ids: withThis(tally.failure_ids) });
    }
    const wasOfAnotherCall = step.superseded !== null && data.outcome_known;
    changeStep(run, data.step_id, {
      status: data.then,
      effects: [...new Set([...step.effects, ...effects])],
      outcome_unknown: !data.outcome_known,
      retry_at: data.retry_at,
      ...(wasOfAnotherCall ? { superseded: null, error: null } : { error, failure_ids: withThis(step.failure_ids) }),
    });
  },
  "attempt.interrupted": (run, { data: { attempt_id: id } }) => {
    run.attempts.set(id, { ...get(run, "attempts", id), interrupted: true });
    run.head.interrupts = [...run.head.interrupts, id];
  },
};

function endAttempt(run: Run, id: string, fields: Partial<AttemptState>): void {
  run.attempts.set(id, { ...get(run, "attempts", id), ...fields });
  run.head.interrupts = run.head.interrupts.filter((other) => other !== id);
}

/** Starts the counts of an open run's call and tool afresh: after a success, or once a person was called. */
export function forgetFailures(run: Run, stepId: string): void {
  const step = find(run, "steps", stepId);
  for (const [id, tally] of step ? talliesOf(run, step) : []) {
    if (tally.failure_ids.length > 0) run.tallies.set(id, { ...tally, failure_ids: [] });
  }
}
