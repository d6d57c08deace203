import { randomBytes } from "node:crypto";
import type { Connection } from "../connection";
import type { StepState } from "../types";

type Step = StepState & { escalation_id?: string | null };

interface Leftover {
  runId: string;
  externalId: string;
  callId: string;
}

const EARLIER_RUNS = 5;

/** A call's id starts with its key, by which a later proxy finds it. */
export function newCallId(callKey: string): string {
  return `${callKey}-${randomBytes(4).toString("hex")}`;
}

export function isOpen({ status, escalation_id }: Step): boolean {
  return status === "failed" ? Boolean(escalation_id) : status !== "succeeded" && status !== "skipped";
}

/** The calls that earlier proxies may have left unanswered, by their keys. */
export class Leftovers {
  readonly #connection: Connection;
  readonly #calls = new Map<string, Leftover>();

  private constructor(connection: Connection) {
    this.#connection = connection;
  }

  static async find(connection: Connection, label: string): Promise<Leftovers> {
    await connection.check();
    const path = `/runs?label=${encodeURIComponent(label)}&status=running,waiting,paused&limit=${EARLIER_RUNS}`;
    const { data } = await connection.request<{ data: { id: string; external_id: string }[] }>("GET", path, {});
    const found = new Leftovers(connection);
    for (const { id: runId, external_id: externalId } of data.toReversed()) {
      for (const callId of await found.#unanswered(runId)) {
        found.#calls.set(callId.slice(0, callId.lastIndexOf("-")), { runId, externalId, callId });
      }
    }
    return found;
  }

  /** Looks again, since the other proxy may be alive and have answered it. The same call is then a new one. */
  async take(callKey: string): Promise<Leftover | undefined> {
    const call = this.#calls.get(callKey);
    const isLeft = call && (await this.#unanswered(call.runId)).includes(call.callId);
    this.#calls.delete(callKey);
    return isLeft ? call : undefined;
  }

  /** A rejection counts, since it may have come while no proxy ran. */
  async #unanswered(runId: string): Promise<string[]> {
    const run = await this.#connection.request<{ ended_at: string | null; steps: Step[] }>("GET", `/runs/${runId}`, {});
    if (run.ended_at !== null) return [];
    return run.steps.filter((step) => isOpen(step) || step.status === "skipped").map(({ id }) => id);
  }
}
