import type { Actor } from "../actor";
import type { CheckReport, StepVerdict } from "../check/report";
import type { Decided, Recovery } from "../dead-end/recovery";
import type { Call, Escalation, Gate, Judgement, Reason, Report, Resolution, Urgency } from "../escalation/escalation";
import type { Json, JsonObject } from "../json";
import type { RecordedTry, Source } from "../model-try";
import type { Operation, OverrideType } from "../patch/operation";
import type { Assessment, Patch } from "../patch/patch";
import type { Plan } from "../plan/plan";
import type { StepDefinition, StepStatus } from "../plan/step";
import type { Risk, Tool } from "../plan/tool";
import type { DeadlineAction, Route } from "../policy/routing";
import type { TraceCall, TraceFormat } from "../trace/trace-run";
import type { AttemptError, ErrorKind } from "./attempt";
import type { Erasure } from "./erasure";
import type { RuledTool } from "./state";

type Nothing = Record<never, never>;
type Note = { note: string | null };
type OnStep = { step_id: string; tool: string };
type OnAttempt = OnStep & { attempt_id: string };
type OnEscalation = { escalation_id: string; step_id: string | null; tool: string | null; reason: Reason };
type OnRecovery = { recovery_id: string; step_id: string };
type OnPatch = { patch_id: string };
/** What the deadline did, and the route that the item has after it. */
type Overdue = Route & { action: DeadlineAction };
/** `step_ids` and `tools` are those that the operations name, not the whole impact. */
type PatchDecision = OnPatch & { risk: Risk; digest: string; step_ids: string[]; tools: string[] };

/** What a patch does to one step. It is recorded as such, so that a replay does not depend on the validator. */
export interface StepEdit {
  definition: StepDefinition;
  status: StepStatus;
  /** Set when a person supplies or accepts an output. */
  output?: Json;
  /** Set when a decision point changes to another branch. */
  live_branch?: string;
  /** The step is a different call from now on, or a finished one that runs again. */
  new_call: boolean;
  /** A live attempt is left to finish, and this is what becomes of the step if that attempt changes nothing. */
  after_attempt?: "pending" | "skipped";
  /** A person chose this, so the agent cannot undo it alone. */
  by_person: boolean;
}

/**
 * The events of a run. `data` is hashed into the chain and holds no free text; `content` goes into a blob.
 * These shapes are stored for good: add optional fields or new types, and never change one.
 */
export interface RunEventShapes {
  "run.created": { data: { risk: Risk; open: boolean; steps: number }; content: Plan };
  "run.paused": { data: Nothing; content: Note };
  "run.resumed": { data: Nothing; content: Note };
  "run.succeeded": { data: Nothing; content?: { output: Json } };
  "run.aborted": { data: Nothing; content: Note };
  /** Gives a new open run the calls of a trace, and ends it. */
  "run.imported": { data: { format: TraceFormat; calls: number }; content: { calls: TraceCall[] } };
  "run.tools_changed": { data: { count: number }; content: { tools: Tool[] } };
  /** The effects that policy gives to tools of the run, in place of what the agent declared. */
  "run.tools_ruled": { data: { policy_version: number; tools: RuledTool[] } };
  "run.context_added": { data: { count: number }; content: { messages: Json[] } };
  "run.guided": { data: { step_id: string | null; warning?: true }; content: { text: string } };
  "run.hold_placed": { data: Nothing; content: Note };
  "run.hold_lifted": { data: Nothing; content: Note };
  /** The last event of its stream. `blobs` counts those that were deleted. */
  "run.erased": { data: { cause: Erasure["cause"]; blobs: number } };
  /** A person read the `count` values that are masked in one step, escalation or patch. */
  "secret.revealed": { data: { step_id?: string; escalation_id?: string; patch_id?: string; count: number } };

  "call.made": { data: OnStep & { call_id: string }; content: { step: StepDefinition } };
  /** A new call id for a call that a person has rejected, or was called about. */
  "call.joined": { data: OnStep & { call_id: string }; content: { args: JsonObject } };
  "call.repeated": { data: OnStep };

  "step.approved": { data: OnStep & { escalation_id: string; digest: string; risk: Risk; policy_version: number } };
  /** A standing approval lets one attempt through. */
  "step.preapproved": {
    data: OnStep & {
      standing_approval_id: string;
      granted_by: string;
      digest: string;
      risk: Risk;
      policy_version: number;
    };
  };
  "step.branch_taken": { data: { step_id: string; branch: string } };

  "attempt.started": {
    data: OnAttempt & { number: number; idempotency_key: string; lease_s: number };
    content: { args: JsonObject };
  };
  /** `then` is the step's new status, or null if the step has moved on and the result is only recorded. */
  "attempt.succeeded": {
    data: OnAttempt & { then: StepStatus | null };
    content: { output: Json; effects: string[] };
  };
  "attempt.failed": {
    data: OnAttempt & {
      kind: ErrorKind;
      lapsed: boolean;
      outcome_known: boolean;
      then: StepStatus | null;
      retry_at: string | null;
    };
    content: { error: AttemptError; effects: string[] };
  };
  "attempt.interrupted": { data: OnAttempt };

  /** The check of one output, before any later step reads it. A sound output with no criteria has no such event. */
  "check.gated": {
    data: OnAttempt &
      Pick<StepVerdict, "status" | "failure_mode" | "source"> & {
        then: "succeeded" | "held" | "checking";
        counts_as_failure: boolean;
        policy_version: number;
      };
    content: { verdict: StepVerdict };
  };
  "check.reported": {
    data: Pick<CheckReport, "overall_status" | "requires_human_review" | "source"> & { policy_version: number };
    content: { report: CheckReport };
  };

  "dead_end.met": {
    data: OnRecovery &
      Pick<Recovery, "trigger" | "source"> & {
        tool: string | null;
        /** The status in which the step is stopped; null in an open run. */
        step_status: "failed" | "held" | null;
        outcome_known: boolean;
      };
    content: Pick<Recovery, "reason" | "failed_call">;
  };
  "dead_end.decided": {
    data: OnRecovery & { source: Source; target_step_id: string | null; branch: string | null; automatic: boolean };
    content: Partial<Decided>;
  };
  "dead_end.closed": { data: OnRecovery };
  "dead_end.followed_up": { data: { recovery_id: string; branch: string | null; outcome: "succeeded" | "failed" } };

  "escalation.opened": {
    data: OnEscalation &
      Pick<Escalation, "urgency" | "allowed_actions" | "digest" | "needs_reviewer" | "patch_id"> & {
        /** The status that the step takes; null if the escalation does not hold a step. */
        step_status: StepStatus | null;
        recovery_id?: string;
        policy_version?: number;
      } & Partial<Route>;
    content: {
      gate?: Gate;
      report: Report;
      fingerprint: string;
      step_title: string | null;
      call: Call | null;
      question: string | null;
      answer_schema: JsonObject | null;
    };
  };
  "escalation.claimed": { data: OnEscalation };
  "escalation.released": { data: OnEscalation };
  "escalation.assigned": { data: OnEscalation & { user_id: string }; content: { assignee: Actor } };
  "escalation.routed": { data: OnEscalation & Route };
  "escalation.snoozed": { data: OnEscalation & { until: string | null } };
  "escalation.commented": { data: OnEscalation; content: { text: string } };
  "escalation.overdue": { data: OnEscalation & Overdue };
  "escalation.reported": { data: OnEscalation & { urgency: Urgency }; content: { judgement: Judgement } };
  "escalation.resolved": {
    data: OnEscalation & { action: Resolution["action"]; digest: string; patch_id: string | null };
    content: Note & { answer?: Json };
  };

  "patch.requested": {
    data: OnPatch & {
      origin: Patch["origin"];
      type: OverrideType | null;
      source: Source;
      step_id: string | null;
      escalation_id: string | null;
      action: Patch["action"];
      recovery_id: string | null;
    };
    content: { instruction: string | null; notes: string | null };
  };
  "patch.questioned": { data: OnPatch & { source: Source }; content: { question: string } };
  /** With no answer, the same instruction is drafted again. */
  "patch.clarified": { data: OnPatch; content: { answer: string | null } };
  "patch.proposed": {
    data: PatchDecision & { source: Source } & Partial<Route>;
    content: { summary: string; operations: Operation[]; assessment: Assessment };
  };
  "patch.overdue": { data: OnPatch & Overdue };
  "patch.failed": { data: OnPatch; content: { problem: string } };
  "patch.went_stale": { data: OnPatch; content: { problem: string } };
  "patch.approved": { data: PatchDecision & { policy_version: number }; content: Note };
  "patch.applied": {
    data: PatchDecision & { plan_version: number };
    content: {
      edits: StepEdit[];
      removed: string[];
      /** Tools of the steps that a person dropped, which the agent may not bring back alone. */
      vetoed_tools: string[];
      goal: string | null;
      constraints: string[] | null;
    };
  };
  "patch.rejected": { data: OnPatch & { risk: Risk | null }; content: Note };

  "model.tried": {
    data: {
      patch_id: string | null;
      escalation_id: string | null;
      recovery_id?: string;
      step_id?: string;
      prompt_hash: string;
      number: number;
      valid: boolean;
      /** The name of the prompt. */
      procedure?: string;
      prompt_tokens?: number | null;
      completion_tokens?: number | null;
      duration_ms?: number;
    };
    content: RecordedTry;
  };
}

export type RunEventType = keyof RunEventShapes;
export type RunEventBody<T extends RunEventType = RunEventType> = { [K in T]: { type: K } & RunEventShapes[K] }[T];
export type RunEvent<T extends RunEventType = RunEventType> = RunEventBody<T> & { at: string; actor: Actor };

export function firstOfType<T extends RunEventType>(events: readonly RunEvent[], type: T): RunEvent<T> | undefined {
  return events.find((event) => event.type === type) as RunEvent<T> | undefined;
}
