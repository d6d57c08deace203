import { isDeepStrictEqual } from "node:util";
import { Attempt } from "./attempt";
import { anyOf, type Connection, isRefusal, LONG_POLL_S } from "./connection";
import { catalogWith, withoutWeakening } from "./catalog";
import { RunAbortedError } from "./errors";
import { decode, encode } from "./json";
import { type Ending, guidanceInWords, toOutcome } from "./outcome";
import { digest, Run } from "./run";
import type {
  Backtrack,
  Call,
  CallOptions,
  CallOutcome,
  DeadEndOutcome,
  Guidance,
  Json,
  OpenRunOptions,
  RunState,
  Tool,
  ToolFunctions,
} from "./types";
import type { CallAnswer, Escalation, StartedRun, Task } from "./wire";

/** A run with no plan: each call of a tool-calling loop becomes a step. */
export class OpenRun extends Run {
  /** The step of the latest call with each id. The two differ when an id is used again for another call. */
  readonly #stepIds = new Map<string, string>();
  #deadEnds = 0;
  /** The catalog as this agent last saw it. */
  #tools: readonly Tool[];

  constructor(connection: Connection, { id, tools }: StartedRun, functions: ToolFunctions, options: OpenRunOptions) {
    super(connection, id, functions, options);
    this.#tools = tools;
  }

  /**
   * Makes one tool call under supervision, and waits for any person that it needs. What a model could act on (a tool's
   * error, a rejection, bad arguments) is an outcome. It throws when the run has ended or the agent is stopped.
   */
  async call(call: Call, { functions, signal, onWait }: CallOptions = {}): Promise<CallOutcome> {
    const stop = anyOf(this.stop, signal);
    let edited: CallOutcome["edited"];
    let previous: CallAnswer | undefined;
    for (;;) {
      stop.throwIfAborted();
      const answer = await this.#submit(call, stop, previous);
      if (answer.step_id !== null) this.#stepIds.set(call.call_id, answer.step_id);
      let ending: Ending | undefined;
      if (answer.action === "wait") {
        const isNews = previous?.action !== "wait" || previous.escalation_id !== answer.escalation_id;
        if (isNews) onWait?.({ escalationId: answer.escalation_id ?? null });
      } else if (answer.action === "execute") {
        edited = editOf(call, answer.task);
        ending = await this.#perform(answer.task, { ...this.functions, ...functions }, stop);
      } else if (answer.action === "result") {
        const { error, output = null, warning } = answer;
        ending = error ? { status: "failed", error } : { status: "succeeded", output, ...(warning && { warning }) };
      } else {
        const { cause = "run_ended", reason } = answer;
        if (cause === "run_ended") await this.throwIfAborted();
        ending = { status: cause === "expired" ? "expired" : "rejected", reason };
      }
      if (ending) return toOutcome(ending, edited, this.#guidanceWith(answer));
      previous = answer;
    }
  }

  /** Puts a call before Signalbox without running it, and tells whether `call` would have to wait. */
  async mustWait(call: Call): Promise<boolean> {
    this.stop.throwIfAborted();
    const answer = await this.#submit({ ...call, start: false }, this.stop);
    return answer.action === "wait" && !answer.ready;
  }

  /** Adds to the catalog, or updates it. What the run already holds more strictly stays so. */
  async addTools(tools: readonly Tool[]): Promise<void> {
    if (isDeepStrictEqual(catalogWith(this.#tools, tools), this.#tools)) return;
    // Another process on this run may have added tools of its own.
    const present = (await this.read()).tools;
    const wanted = catalogWith(present, tools);
    await this.setTools(wanted).catch((error: unknown) => {
      if (!isRefusal(error, 422)) throw error;
      return this.setTools(withoutWeakening(wanted, present, error.faults));
    });
  }

  override async setTools(tools: readonly Tool[], functions?: ToolFunctions): Promise<void> {
    await super.setTools(tools, functions);
    this.#tools = tools;
  }

  /** Says that no action is left after a call, and waits until the model or a person has decided how to go on. */
  async deadEnd(callId: string, reason: string): Promise<DeadEndOutcome> {
    const report = { step_id: this.#stepIds.get(callId) ?? callId, reason };
    // A restarted agent that gets here again joins its earlier report. One that is stuck a second time makes a new one.
    const key = digest([this.id, this.#deadEnds++, report]);
    let backtrack = await this.send<Backtrack>("POST", "dead-end", report, key);
    while (backtrack.status === "deciding" || backtrack.status === "escalated") {
      const path = `/backtracks/${backtrack.id}?wait_s=${LONG_POLL_S}`;
      backtrack = await this.connection.request<Backtrack>("GET", path, { cancel: this.stop });
    }
    const run = await this.read();
    if (run.status === "aborted") throw new RunAbortedError(run);
    const guidance = this.takeNewGuidance(run.guidance);
    const paragraphs = [...guidance.map(guidanceInWords), ...(await this.#closingWords(backtrack))];
    return { backtrack, guidance, text: paragraphs.join("\n\n") || "There is no new guidance." };
  }

  /** What a person said in closing a dead end, which does not come as guidance. */
  async #closingWords({ status, escalation_id: id }: Backtrack): Promise<string[]> {
    if (status !== "closed" || id === null) return [];
    const path = `/escalations/${id}`;
    const { resolution, expired } = await this.connection.request<Escalation>("GET", path, { stop: this.stop });
    if (expired) return ["Nobody gave a way on in time."];
    return [
      ...(resolution?.action === "reject" ? ["A person declined to give a way on."] : []),
      ...(resolution?.note ? [`Their note: ${resolution.note}`] : []),
    ];
  }

  /** Ends the run. Finishing a finished run changes nothing, so that a resumed agent can end as it always does. */
  async finish(output?: unknown): Promise<RunState> {
    try {
      await this.send("POST", "finish", { output });
    } catch (error) {
      if (!isRefusal(error, 409) || (await this.read()).status !== "succeeded") throw error;
    }
    return this.read();
  }

  /** What a person said about a call comes with each of its outcomes, even if another call's brought it first. */
  #guidanceWith({ step_id, guidance }: CallAnswer): Guidance[] {
    const fresh = new Set(this.takeNewGuidance(guidance));
    return guidance.filter((told) => fresh.has(told) || (told.step_id === step_id && !told.warning));
  }

  /**
   * Only a long poll is dropped on `stop`: a request that does not wait is likely to be answered with a task, which
   * must not be left to lapse.
   */
  async #submit(call: Call & { start?: false }, stop: AbortSignal, previous?: CallAnswer): Promise<CallAnswer> {
    const wait = previous?.action === "wait";
    try {
      return await this.connection.request<CallAnswer>("POST", `/runs/${this.id}/calls`, {
        body: encode({ ...call, wait_s: wait ? LONG_POLL_S : 0 }),
        ...(wait ? { cancel: stop } : { stop }),
        timeoutMs: previous ? undefined : this.timeoutMs,
      });
    } catch (error) {
      if (!isRefusal(error, 413, 422)) throw error;
      const message = error.faults.map((fault) => fault.message).join("; ") || error.message;
      return { action: "result", step_id: null, error: { message, kind: "invalid", code: error.code }, guidance: [] };
    }
  }

  /** Undefined when the attempt did not settle the call: its output is being checked, or a person has a say. */
  async #perform(task: Task, functions: ToolFunctions, stop: AbortSignal): Promise<Ending | undefined> {
    const attempt = new Attempt(this.connection, task, stop);
    const { result, receipt } = await attempt.perform(functions);
    if (!receipt || receipt.escalation_id !== null) return undefined;
    // Through JSON, so that the caller sees the same value now as when the call is repeated after a restart.
    if (result.ok && receipt.step_status === "succeeded") {
      const { warning } = receipt;
      return { status: "succeeded", output: decode<Json>(encode(result.output)), ...(warning && { warning }) };
    }
    if (result.ok || attempt.interrupted || receipt.step_status !== "failed") return undefined;
    stop.throwIfAborted();
    return { status: "failed", error: result.error };
  }
}

function editOf(call: Call, { tool, args }: Task): CallOutcome["edited"] {
  const unchanged = tool === call.tool && isDeepStrictEqual(args, decode(encode(call.args ?? {})));
  // A copy, because the tool is free to change its arguments.
  return unchanged ? undefined : { tool, args: structuredClone(args) };
}
