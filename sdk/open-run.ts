import { isDeepStrictEqual } from "node:util";
import { Attempt } from "./attempt";
import { anyOf, isRefusal } from "./connection";
import { decode, encode } from "./json";
import { type Ending, toOutcome } from "./outcome";
import { Run } from "./run";
import type { Call, CallOptions, CallOutcome, Json, RunState, ToolFunctions } from "./types";
import type { CallAnswer, Task } from "./wire";

/** A run with no plan: each call of a tool-calling loop becomes a step. */
export class OpenRun extends Run {
  /**
   * Makes one tool call under supervision, and waits for any person that it needs. What a model could act on (a tool's
   * error, a rejection, bad arguments) is an outcome. It throws when the run has ended or the agent is stopped.
   */
  async call(call: Call, { functions, signal, onWait }: CallOptions = {}): Promise<CallOutcome> {
    const stop = anyOf(this.stop, signal);
    let edited: CallOutcome["edited"];
    let waiting = false;
    for (;;) {
      stop.throwIfAborted();
      const answer = await this.#submit(call, waiting, stop);
      let ending: Ending | undefined;
      if (answer.action === "wait") {
        if (!waiting) onWait?.();
      } else if (answer.action === "execute") {
        edited = editOf(call, answer.task);
        ending = await this.#perform(answer.task, { ...this.functions, ...functions }, stop);
      } else if (answer.action === "result") {
        const { error, output = null } = answer;
        ending = error ? { status: "failed", error } : { status: "succeeded", output };
      } else {
        await this.throwIfAborted();
        ending = { status: "rejected", reason: answer.reason };
      }
      if (ending) return toOutcome(ending, edited, this.takeNewGuidance(answer.guidance));
      waiting = answer.action === "wait";
    }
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

  async #submit(call: Call, wait: boolean, stop: AbortSignal): Promise<CallAnswer> {
    try {
      return await this.poll<CallAnswer>("calls", call, wait, stop);
    } catch (error) {
      if (!isRefusal(error, 413, 422)) throw error;
      const message = error.faults.map((fault) => fault.message).join("; ") || error.message;
      return { action: "result", error: { message, kind: "invalid", code: error.code }, guidance: [] };
    }
  }

  /** Undefined when the attempt did not settle the call: a person was called, or stepped in meanwhile. */
  async #perform(task: Task, functions: ToolFunctions, stop: AbortSignal): Promise<Ending | undefined> {
    const attempt = new Attempt(this.connection, task, stop);
    const { result, receipt } = await attempt.perform(functions);
    if (!receipt || receipt.escalation_id !== null) return undefined;
    // Through JSON, so that the caller sees the same value now as when the call is repeated after a restart.
    if (result.ok && receipt.step_status === "succeeded") {
      return { status: "succeeded", output: decode<Json>(encode(result.output)) };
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
