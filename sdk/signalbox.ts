import { Connection } from "./connection";
import { SignalboxError } from "./errors";
import { encode } from "./json";
import { OpenRun } from "./open-run";
import { PlannedRun } from "./planned-run";
import type { OpenRunOptions, Plan, RunDefinition, RunOptions, SignalboxOptions, ToolFunctions } from "./types";
import type { StartedRun } from "./wire";

/** An agent's line to a Signalbox server. */
export class Signalbox {
  readonly #connection: Connection;

  constructor({ url = process.env.SIGNALBOX_URL, key = process.env.SIGNALBOX_KEY, onRetry }: SignalboxOptions = {}) {
    if (!url || !/^https?:\/\/[^@]+$/i.test(url) || !URL.canParse(url)) {
      const message = "Set SIGNALBOX_URL, or pass `url`: the server's address, such as http://127.0.0.1:3000.";
      throw new SignalboxError("not_configured", message);
    }
    if (!key || !/^[!-~]+$/.test(key.trim())) {
      const message = "Set SIGNALBOX_KEY, or pass `key`: the last line that `signalbox agent add NAME` prints.";
      throw new SignalboxError("not_configured", message);
    }
    this.#connection = new Connection(url, key.trim(), onRetry);
  }

  /** Submits a plan, or finds the run with its `external_id`. No tool runs until `execute`. */
  async planRun(plan: Plan, functions: ToolFunctions, { signal }: RunOptions = {}): Promise<PlannedRun> {
    return new PlannedRun(this.#connection, (await this.#create(plan, { signal })).id, functions, { signal });
  }

  /** Opens a run for a tool-calling loop, or finds the run with its `external_id`. */
  async openRun(run: RunDefinition, functions: ToolFunctions = {}, options: OpenRunOptions = {}): Promise<OpenRun> {
    return new OpenRun(this.#connection, await this.#create({ ...run, open: true }, options), functions, options);
  }

  async #create(run: object, { signal: stop, timeoutMs }: OpenRunOptions): Promise<StartedRun> {
    if (!this.#connection.hasJustAnswered) await this.#connection.check(stop);
    return this.#connection.request("POST", "/runs", { body: encode(run), stop, timeoutMs });
  }
}
