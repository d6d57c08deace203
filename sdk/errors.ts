import type { FailureKind, Fault, RunState } from "./types";

/** Signalbox refused a request, could not be reached, or ended the run. */
export class SignalboxError extends Error {
  override readonly name: string = "SignalboxError";
  /** The API's code, or `not_configured`, `unreachable`, `unexpected_answer` or `run_aborted`. */
  readonly code: string;
  /** The HTTP status, if there was an answer. */
  readonly status?: number;
  readonly faults: Fault[];

  constructor(code: string, message: string, details: { status?: number; faults?: Fault[]; cause?: unknown } = {}) {
    super(message, details);
    this.code = code;
    this.status = details.status;
    this.faults = details.faults ?? [];
  }
}

/** A person or a deadline aborted the run. `run` holds what was done until then. */
export class RunAbortedError extends SignalboxError {
  override readonly name = "RunAbortedError";
  readonly run: RunState;

  constructor(run: RunState) {
    super("run_aborted", `The run ${run.id} was aborted.`);
    this.run = run;
  }
}

interface ToolErrorDetails {
  /** Worked out from `cause` by default. */
  kind?: FailureKind;
  code?: string | number;
  /** True says that the call took no effect and may be tried again; false, that it took none and must not be. */
  retryable?: boolean;
  retryAfterSeconds?: number;
  cause?: unknown;
}

/** Thrown by a tool that knows what kind of failure it met. */
export class ToolError extends Error {
  override readonly name: string = "ToolError";
  readonly kind?: FailureKind;
  readonly code?: string | number;
  readonly retryable?: boolean;
  readonly retryAfterSeconds?: number;

  constructor(message: string, details: ToolErrorDetails = {}) {
    super(message, details);
    this.kind = details.kind;
    this.code = details.code;
    this.retryable = details.retryable;
    this.retryAfterSeconds = details.retryAfterSeconds;
  }
}

/** Thrown by a tool that has no action left: at its own step, or at the earlier step `stepId` that led it here. */
export class DeadEndError extends ToolError {
  override readonly name = "DeadEndError";
  readonly stepId?: string;

  constructor(reason: string, { stepId }: { stepId?: string } = {}) {
    super(reason, { kind: "invalid", code: "dead_end", retryable: false });
    this.stepId = stepId;
  }
}
