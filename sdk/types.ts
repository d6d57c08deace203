// What travels to or from the server keeps the API's snake_case names. What stays in this process is camelCase.

/** A JSON value. An integer outside the safe range of a `number` is a `bigint`. */
export type Json = null | boolean | number | bigint | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

/** A tool in a run's catalog. */
export interface Tool {
  name: string;
  description?: string;
  /** `write` by default. */
  effect?: "read" | "write" | "financial" | "delete";
  /** Safe to run twice. By default, only a `read` tool is. */
  idempotent?: boolean;
  requires_approval?: boolean;
  input_schema?: object;
  output_schema?: object;
  success_criteria?: string;
  /** The tool that undoes this one. */
  compensate_with?: string;
}

export interface Step {
  id: string;
  title?: string;
  tool?: string;
  /** `{ $from: "step", path: "/json/pointer" }`, anywhere inside, stands for that step's output. */
  args?: object;
  depends_on?: readonly string[];
  requires_approval?: boolean;
  /** A JSON Schema for the output. It has the last word on what it covers, such as whether a list may be empty. */
  expect?: object;
  /** What a good output is, in words, for the model to judge. */
  success_criteria?: string;
  max_attempts?: number;
  backoff_ms?: number;
  /** How long an attempt may go without a heartbeat. */
  lease_s?: number;
  /** Makes the step a decision point, which needs no tool. The first branch is tried first. */
  branches?: readonly string[];
  /** The branch that the step belongs to. */
  branch?: string;
}

export interface RunDefinition {
  goal: string;
  tools: readonly Tool[];
  risk_level?: "low" | "medium" | "high";
  constraints?: readonly string[];
  labels?: Record<string, string>;
  max_backtracks?: number;
  parent_run_id?: string;
  /** Your own id for the run. Starting a run with it again resumes that run. */
  external_id?: string;
}

export interface Plan extends RunDefinition {
  steps: readonly Step[];
}

export type Operation = { reason?: string } & (
  | { operation: "INSERT"; target_step_id?: string; new_step_definition: Step }
  | { operation: "MODIFY"; target_step_id: string; new_step_definition: Step }
  | { operation: "REORDER"; target_step_id: string; new_step_definition: { depends_on: readonly string[] } }
  | { operation: "DELETE"; target_step_id: string }
);

export interface ToolContext {
  /** Aborts when Signalbox interrupts the attempt, or when the agent is stopped. */
  signal: AbortSignal;
  /** The same for every retry of one call. Pass it on to services that take one. */
  idempotencyKey: string;
  stepId: string;
  attemptId: string;
  /** Notes something that the tool has changed, for the person who sees it fail halfway. */
  effect(text: string): void;
}

/** Returns the tool's output, or a promise of it, and throws to fail. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- the tool's input schema checks these, at run time
export type ToolFunction<Args = any> = (args: Args, context: ToolContext) => unknown;
export type ToolFunctions = Readonly<Record<string, ToolFunction>>;

export type FailureKind = "timeout" | "connection" | "rate_limit" | "server" | "auth" | "invalid" | "other";

export interface Failure {
  message: string;
  kind: FailureKind;
  code?: string | number;
  retryable?: boolean;
  retry_after_s?: number;
}

/** One thing that is wrong with a request. */
export interface Fault {
  code: string;
  path: string;
  message: string;
  step_id?: string;
}

/** Something that a person or a check has told the agent. */
export interface Guidance {
  seq: number;
  step_id: string | null;
  text: string;
}

export interface StepState extends Step {
  args: JsonObject;
  status:
    | "pending"
    | "awaiting_approval"
    | "running"
    | "checking"
    | "held"
    | "succeeded"
    | "failed"
    | "skipped"
    | "dormant"
    | "abandoned";
  attempts: number;
  output: Json;
  error: Failure | null;
  /** The branch that a decision point takes, and those that it has left behind. */
  live_branch: string | null;
  tried_branches: string[];
}

/** A dead end, and the way out of it. The fields of the way out are null until one is found. */
export interface Backtrack {
  id: string;
  /** `closed`: the dead end was dealt with in some other way than by this backtrack. */
  status: "deciding" | "applied" | "escalated" | "closed";
  step_id: string;
  trigger: "failure" | "agent";
  reason: string;
  source: "model" | "rules" | "person";
  dead_end_branch_id: string | null;
  backtrack_target_step_id: string | null;
  alternative_branch_id: string | null;
  next_action: { tool_name: string | null; arguments: JsonObject; rationale: string } | null;
  lessons_from_dead_end: string | null;
  require_human_approval: boolean;
  /** How the alternative ended, once it has. */
  outcome: "succeeded" | "failed" | null;
  escalation_id: string | null;
}

export interface DeadEndOutcome {
  /** The way on, for a model to read. */
  text: string;
  /** What the agent has been told since the last outcome. */
  guidance: Guidance[];
  backtrack: Backtrack;
}

export interface RunState {
  id: string;
  goal: string;
  status: "running" | "waiting" | "paused" | "succeeded" | "aborted";
  constraints: string[];
  tools: Tool[];
  plan_version: number;
  steps: StepState[];
  guidance: Guidance[];
  backtracks: Backtrack[];
  /** The output of each step that has succeeded, by step id. */
  outputs: Record<string, Json>;
  /** What an open run was finished with. */
  output: Json;
}

export interface Call extends Pick<Step, "title" | "requires_approval" | "lease_s" | "expect" | "success_criteria"> {
  /** The same id, tool and arguments are the same call: once it has succeeded, it never runs again. */
  call_id: string;
  tool: string;
  args?: object;
}

export type CallOutcome = {
  /** The whole outcome, with any edit, warning and guidance, as the tool's result for a model to read. */
  text: string;
  /** What ran in place of the call, if a person changed it. */
  edited?: { tool: string; args: JsonObject };
  /** What the agent has been told since the last outcome, and all that it was told about this call. */
  guidance: Guidance[];
} & (
  | {
      status: "succeeded";
      output: Json;
      /** Why the output may be of no use, if the check found something. */
      warning?: string;
    }
  | { status: "failed"; error: Failure }
  | { status: "rejected"; reason: string }
  /** A deadline passed with no decision. The call did not run, and a new `call_id` asks again. */
  | { status: "expired"; reason: string }
);

export interface Question {
  question: string;
  answer_schema?: object;
  /** The same id and question are asked once, so that a restarted agent waits for the answer that it asked for. */
  question_id?: string;
}

export type QuestionOutcome = {
  /** The outcome, for a model to read. */
  text: string;
  note: string | null;
} & ({ status: "answered"; answer: Json } | { status: "rejected" } | { status: "expired" });

export interface SignalboxOptions {
  /** `SIGNALBOX_URL` by default. */
  url?: string;
  /** An agent's key. `SIGNALBOX_KEY` by default. */
  key?: string;
  /** Called each time a request did not get through and will be sent again. */
  onRetry?: (error: Error) => void;
}

export interface RunOptions {
  /** Stops the agent. The run stays as it is, and can be resumed. */
  signal?: AbortSignal;
}

export interface OpenRunOptions extends RunOptions {
  /**
   * How long the server may take to answer, retries included, before a method throws `unreachable`. No limit by default.
   * A wait for a person and the report of a tool that has run always outlast an outage.
   */
  timeoutMs?: number;
}

export interface Wait {
  /** Null while no person has been called: the run is paused or stopped, or the output is being checked. */
  escalationId: string | null;
}

export interface ExecuteOptions {
  /** How many tools may run at once. 8 by default. */
  concurrency?: number;
  /** Called once for each piece of guidance, before any task that came with it starts. */
  onGuidance?: (guidance: Guidance) => void;
}

export interface CallOptions {
  /** Functions for this call alone, which take the place of the run's functions of the same name. */
  functions?: ToolFunctions;
  /** Gives the call up. Making it again joins the same wait. */
  signal?: AbortSignal;
  /**
   * Called when the call starts to wait, and when what it waits for changes. If it throws, `call` rejects with that, and
   * the call can be made again.
   */
  onWait?: (wait: Wait) => void;
}
