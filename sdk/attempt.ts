import { anyOf, type Connection, isRefusal } from "./connection";
import { DeadEndError } from "./errors";
import { describe, toFailure } from "./failure";
import { encode } from "./json";
import type { Failure, ToolFunctions } from "./types";
import type { AttemptResult, Receipt, Task } from "./wire";

const MAX_TEXT_LENGTH = 10_000;

export interface Report {
  /** As it was reported. */
  result: AttemptResult;
  /** Null if the server had already settled the attempt in another way. */
  receipt: Receipt | null;
}

/** A task in this agent's hands: runs its tool, keeps its lease, and reports how it ended. */
export class Attempt {
  readonly #connection: Connection;
  readonly #task: Task;
  readonly #stop: AbortSignal;
  readonly #plannedRunId?: string;
  readonly #interruption = new AbortController();
  readonly #effects: string[] = [];

  /** Without `plannedRunId`, a `DeadEndError` is an ordinary failure: in an open run, the loop decides what is left. */
  constructor(connection: Connection, task: Task, stop: AbortSignal, plannedRunId?: string) {
    this.#connection = connection;
    this.#task = task;
    this.#stop = stop;
    this.#plannedRunId = plannedRunId;
  }

  get interrupted(): boolean {
    return this.#interruption.signal.aborted;
  }

  interrupt(): void {
    this.#interruption.abort(new DOMException("Signalbox interrupted the attempt.", "AbortError"));
  }

  /** `wantedTasks` is asked once the tool has ended: how many tasks to take with the receipt. */
  async perform(functions: ToolFunctions, wantedTasks?: () => Promise<number>): Promise<Report> {
    // Signals are costly to make and to abort, and most attempts end before their first beat.
    let reported: AbortController | undefined;
    const beat = (): void => void this.#beat((reported ??= new AbortController()).signal);
    const beats = setInterval(beat, (this.#task.lease_s * 1000) / 3);
    try {
      const result = await this.#runTool(functions);
      return await this.#report(result, (await wantedTasks?.()) ?? 0);
    } finally {
      clearInterval(beats);
      reported?.abort();
    }
  }

  async #runTool(functions: ToolFunctions): Promise<AttemptResult> {
    const { tool, args, attempt_id: attemptId, step_id: stepId, idempotency_key: idempotencyKey } = this.#task;
    if (this.#stop.aborted) {
      const message = "The agent was stopped before the tool began.";
      return { ok: false, error: { message, kind: "other", code: "not_started", retryable: true } };
    }
    const toolFunction = Object.hasOwn(functions, tool) ? functions[tool] : undefined;
    if (!toolFunction) {
      const known = Object.keys(functions).join(", ") || "none";
      const message = `The agent has no function for the tool "${tool}". It has: ${known}.`;
      return { ok: false, error: { message, kind: "invalid", code: "unknown_tool", retryable: false } };
    }
    const signal = anyOf(this.#interruption.signal, this.#stop);
    const effect = (text: string): void => void this.#effects.push(clip(text));
    try {
      return { ok: true, output: await toolFunction(args, { signal, idempotencyKey, stepId, attemptId, effect }) };
    } catch (thrown) {
      const failure = toFailure(thrown, this.#effects.length > 0);
      // A tool that was cut off is in the same doubt as one that lost its connection.
      const cutOff = signal.aborted && failure.kind === "other" && failure.retryable === undefined;
      let error: Failure = cutOff ? { ...failure, kind: "connection", code: "interrupted" } : failure;
      if (thrown instanceof DeadEndError) error = await this.#reportDeadEnd(thrown, error);
      return { ok: false, error: { ...error, message: clip(error.message) } };
    }
  }

  /** Returns the failure with which the attempt then ends. */
  async #reportDeadEnd({ stepId = this.#task.step_id }: DeadEndError, failure: Failure): Promise<Failure> {
    // Effects travel only with the result. A backtrack that was decided before it would overlook them.
    if (this.#plannedRunId === undefined || this.interrupted || this.#effects.length > 0) return failure;
    try {
      const body = encode({ step_id: stepId, reason: clip(failure.message) });
      await this.#connection.request("POST", `/runs/${this.#plannedRunId}/dead-end`, { body, stop: this.#stop });
    } catch (error) {
      return { ...failure, message: `${failure.message} (Not taken as a dead end: ${describe(error)})` };
    }
    // This step is not at fault, and runs again if a person mends the earlier one.
    return stepId === this.#task.step_id ? failure : { ...failure, retryable: true };
  }

  async #report(result: AttemptResult, wantedTasks: number): Promise<Report> {
    const next = wantedTasks > 0 ? { max: wantedTasks } : undefined;
    let body: string;
    try {
      body = encode({ ...result, effects: this.#effects, next });
    } catch (error) {
      if (!result.ok) throw error;
      const cause = error instanceof RangeError ? "it is circular, or too large" : describe(error);
      return this.#report(outputRefused(`cannot be written as JSON: ${cause}`), wantedTasks);
    }
    try {
      const path = `/attempts/${this.#task.attempt_id}/result`;
      return { result, receipt: await this.#connection.request<Receipt>("POST", path, { body, stop: this.#stop }) };
    } catch (error) {
      if (isRefusal(error, 409)) return { result, receipt: null };
      if (!result.ok || !isRefusal(error, 413, 422)) throw error;
      const size = Buffer.byteLength(body).toLocaleString("en");
      return this.#report(outputRefused(`(${size} bytes as sent) was refused: ${error.message}`), wantedTasks);
    }
  }

  /** A beat that is not answered within a lease is given up: later ones have taken its place. */
  async #beat(reported: AbortSignal): Promise<void> {
    const outdated = new AbortController();
    const timer = setTimeout(() => outdated.abort(), this.#task.lease_s * 1000);
    try {
      const path = `/attempts/${this.#task.attempt_id}/heartbeat`;
      const cancel = anyOf(reported, outdated.signal);
      const { interrupt } = await this.#connection.request<{ interrupt: boolean }>("POST", path, { cancel });
      if (interrupt) this.interrupt();
    } catch {
      // A lost beat is no reason to stop the tool. Whatever is wrong shows when the result is reported.
    } finally {
      clearTimeout(timer);
    }
  }
}

function outputRefused(why: string): { ok: false; error: Failure } {
  const message = clip(`The tool ran, but its output ${why}`);
  return { ok: false, error: { message, kind: "other", code: "output_refused", retryable: false } };
}

/** Keeps a failure's report small enough to be accepted. */
function clip(text: string): string {
  if (text.length <= MAX_TEXT_LENGTH) return text;
  const kept = text.slice(0, MAX_TEXT_LENGTH).replace(/[\ud800-\udbff]$/, "");
  return `${kept}… (${text.length - kept.length} more characters)`;
}
