import type { CallOutcome, JsonObject, ToolFunctions } from "../types";
import { sameJson } from "./arguments";

/**
 * Keeps what a framework's tool returned or threw. Signalbox records JSON, but the framework should get the very value,
 * with its classes, whenever that is the one that Signalbox let through.
 */
export class Execution {
  #last?: { value: unknown; record: unknown } | { thrown: unknown };

  /** Whether a tool has run for this call, in this process. */
  get began(): boolean {
    return this.#last !== undefined;
  }

  /** A function for each tool, as a person may put any of them in the call's place. */
  functions<T>(
    tools: ReadonlyMap<string, T>,
    perform: (tool: T, args: JsonObject, signal: AbortSignal) => Promise<unknown>,
    toRecord: (value: unknown) => unknown = (value) => value,
  ): ToolFunctions {
    const entries = [...tools].map(([name, tool]): [string, ToolFunctions[string]] => [
      name,
      async (args: JsonObject, { signal }) => {
        try {
          const value = await perform(tool, args, signal);
          const record = toRecord(value);
          this.#last = { value, record };
          return record;
        } catch (thrown) {
          this.#last = { thrown };
          throw thrown;
        }
      },
    ]);
    return Object.fromEntries(entries);
  }

  /** The tool's own value, unless the output is a recorded one or a person's. */
  returned(outcome: CallOutcome): { value: unknown } | undefined {
    if (outcome.status !== "succeeded" || !this.#last || !("value" in this.#last)) return undefined;
    try {
      return sameJson(this.#last.record, outcome.output) ? this.#last : undefined;
    } catch {
      // A value that cannot be written as JSON was refused, so this output is a person's.
      return undefined;
    }
  }

  threw(outcome: CallOutcome): { thrown: unknown } | undefined {
    return outcome.status === "failed" && this.#last && "thrown" in this.#last ? this.#last : undefined;
  }
}
