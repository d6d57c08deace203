import type * as sdk from "../../sdk/types";
import type { CheckReport } from "../core/check/report";
import type { Recovery } from "../core/dead-end/recovery";
import type { Judgement } from "../core/escalation/escalation";
import type { Json, JsonObject } from "../core/json";
import type { ModelTry } from "../core/model-try";
import type { Operation, OverrideType } from "../core/patch/operation";
import type { Assessment } from "../core/patch/patch";
import type { FailureReason } from "../core/run/retry-rule";

/** A document of the core as a caller gets it, with a `bigint` for an integer that a `number` would round. */
type Plain<T> = [Json] extends [T]
  ? sdk.Json
  : T extends object
    ? string extends keyof T
      ? T extends JsonObject
        ? sdk.JsonObject
        : T
      : { [Key in keyof T]: Plain<T[Key]> }
    : T;

type Failure = Pick<sdk.Failure, "message"> & Partial<sdk.Failure>;

/** A step of a plan, and what has become of it. */
export interface Step extends sdk.Step {
  /** `pending` by default, or `dormant` in a branch that is not taken. */
  status?: sdk.StepState["status"];
  output?: unknown;
  /** The last failure. */
  error?: Failure | null;
  /** How many attempts were made, or the error of each one that failed. */
  attempts?: number | readonly Failure[];
  /** What its attempts say that they changed. */
  effects?: readonly string[];
  /** The branch that a decision point takes: its first by default. */
  live_branch?: string | null;
  tried_branches?: readonly string[];
}

export interface Plan extends Omit<sdk.RunDefinition, "tools"> {
  id?: string;
  /** 1 by default, and one more after each patch. */
  plan_version?: number;
  tools?: readonly sdk.Tool[];
  /** The steps are the calls of a tool-calling loop, in their order. */
  open?: boolean;
  steps: readonly Step[];
  /** As an earlier result's plan holds them. They count against `max_backtracks`. */
  backtracks?: readonly object[];
}

/** An endpoint that speaks OpenAI's Chat Completions. */
export interface Model {
  name: string;
  baseUrl?: string;
  apiKey?: string;
}

interface Input {
  plan: Plan;
  model?: Model;
  /** Gives up the wait for the model. */
  signal?: AbortSignal;
}

interface Result {
  source: "model" | "rules" | "person";
  /** Every request to the model, passed or failed. */
  tries: ModelTry[];
}

export interface PatchInput extends Input {
  instruction?: string;
  /** Taken as they are, in place of drafting the instruction. */
  operations?: readonly { operation: Operation["operation"]; [field: string]: unknown }[];
  /** `REDIRECTION` by default. */
  type?: OverrideType;
  /** The step that the instruction is about. */
  step_id?: string;
  notes?: string;
  /** The questions of earlier results for this instruction, with their answers. */
  clarifications?: readonly { question: string; answer: string }[];
}

export interface Patch extends Plain<Omit<Assessment, "digest">> {
  patch_id: string;
  override_summary: string;
  patch_operations: Plain<Operation>[];
}

export type PatchResult = Result &
  (
    | ({ status: "proposed"; plan: Plan } & Patch)
    | { status: "needs_clarification"; question: string }
    | { status: "failed"; faults: sdk.Fault[] }
  );

export interface EscalationInput extends Input {
  step_id: string;
}

export interface EscalationResult extends Result, Judgement {
  escalation_reason: FailureReason;
  action_name: string;
  original_goal: string;
  attempts_made: number;
  last_error: string;
}

export interface DeadEndInput extends Input {
  step_id: string;
  /** Why the agent has no action left there. Without it, the step must have failed for good. */
  reason?: string;
}

type ServerFields = "id" | "status" | "outcome" | "patch_id" | "escalation_id" | "created_at";

export interface DeadEndResult extends Result, Plain<Omit<Recovery, ServerFields | keyof Result>> {
  /** The backtrack, and the plan once it is taken. Both are null if no way on was found. */
  patch: Patch | null;
  plan: Plan | null;
}

export interface CheckInput extends Input {
  /** Checks this step alone. */
  step_id?: string;
  /** Failure modes to add or turn off, as in a server's policy. */
  checks?: { added?: readonly object[]; disabled?: readonly { mode: string; tool?: string }[] };
}

export interface CheckResult extends Result, CheckReport {}
