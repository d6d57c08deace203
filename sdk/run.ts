import { createHash } from "node:crypto";
import { anyOf, type Connection, isRefusal, LONG_POLL_S } from "./connection";
import { RunAbortedError } from "./errors";
import { encode } from "./json";
import type {
  Guidance,
  OpenRunOptions,
  Operation,
  Question,
  QuestionOutcome,
  RunState,
  Tool,
  ToolFunctions,
} from "./types";
import type { Escalation, Told } from "./wire";

/** What an agent can do in any run, planned or open. */
export abstract class Run {
  readonly id: string;
  protected readonly connection: Connection;
  protected readonly stop: AbortSignal;
  protected readonly timeoutMs?: number;
  protected functions: ToolFunctions;
  #lastGuidance = -1;

  constructor(connection: Connection, id: string, functions: ToolFunctions, { signal, timeoutMs }: OpenRunOptions) {
    this.connection = connection;
    this.id = id;
    this.functions = functions;
    this.stop = anyOf(signal);
    this.timeoutMs = timeoutMs;
  }

  /** The run as it stands. */
  async read(): Promise<RunState> {
    const run = await this.connection.request<Omit<RunState, "outputs">>("GET", `/runs/${this.id}`, {
      stop: this.stop,
      timeoutMs: this.timeoutMs,
    });
    const succeeded = run.steps.filter((step) => step.status === "succeeded");
    return { ...run, outputs: Object.fromEntries(succeeded.map((step) => [step.id, step.output])) };
  }

  /** Asks a person, and waits for as long as it takes. */
  async ask({ question_id: questionId, ...question }: Question): Promise<QuestionOutcome> {
    const key = questionId === undefined ? undefined : digest([this.id, questionId, question]);
    let escalation = await this.send<Escalation>("POST", "questions", question, key);
    while (!escalation.resolution) {
      const path = `/escalations/${escalation.id}?wait_s=${LONG_POLL_S}`;
      escalation = await this.connection.request<Escalation>("GET", path, { cancel: anyOf(this.stop) });
    }
    const { answer, resolution } = escalation;
    const { action, note } = resolution;
    const remark = note ? ` Their note: ${note}` : "";
    if (action === "answer") {
      return { status: "answered", answer, note, text: `A person answered: ${encode(answer)}.${remark}` };
    }
    await this.throwIfAborted();
    if (escalation.expired) return { status: "expired", note, text: "Nobody answered in time. You may ask again." };
    const why = action === "reject" ? "A person declined to answer." : "The question was closed without an answer.";
    return { status: "rejected", note, text: why + remark };
  }

  /** Adds to the conversation that people see beside the run. The same `id` and messages are added once. */
  async addContext(messages: readonly unknown[], { id }: { id?: string } = {}): Promise<void> {
    await this.send("POST", "context", { messages }, id === undefined ? undefined : digest([this.id, id, messages]));
  }

  /** Changes steps that have not run. It is `proposed`, not `applied`, when it needs a person's approval. */
  async revise(operations: readonly Operation[]): Promise<{ id: string; status: "applied" | "proposed" }> {
    return this.send("POST", "revisions", { operations });
  }

  /** Replaces the catalog, and adds the functions of any new tools. */
  async setTools(tools: readonly Tool[], functions: ToolFunctions = {}): Promise<void> {
    this.functions = { ...this.functions, ...functions };
    await this.send("PUT", "tools", { tools });
  }

  protected async send<Answer>(
    method: "POST" | "PUT",
    resource: string,
    body: object,
    idempotencyKey?: string,
  ): Promise<Answer> {
    this.stop.throwIfAborted();
    try {
      const request = { body: encode(body), idempotencyKey, stop: this.stop, timeoutMs: this.timeoutMs };
      return await this.connection.request<Answer>(method, `/runs/${this.id}/${resource}`, request);
    } catch (error) {
      if (isRefusal(error, 409)) await this.throwIfAborted();
      throw error;
    }
  }

  /** Every answer holds all guidance so far. This returns the part that has not been returned before. */
  protected takeNewGuidance(all: Told[]): Guidance[] {
    const fresh = all.filter(({ seq }) => seq > this.#lastGuidance);
    this.#lastGuidance = fresh.at(-1)?.seq ?? this.#lastGuidance;
    // A warning belongs to the outcome of its own call, which may not be the next one to end.
    return fresh.filter(({ warning }) => !warning);
  }

  protected async throwIfAborted(): Promise<void> {
    const run = await this.read();
    if (run.status === "aborted") throw new RunAbortedError(run);
  }
}

export function digest(value: unknown): string {
  return createHash("sha256").update(encode(value)).digest("hex");
}
