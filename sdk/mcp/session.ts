import { randomUUID } from "node:crypto";
import { Connection, isRefusal, LONG_POLL_S } from "../connection";
import { encode } from "../json";
import type { OpenRun } from "../open-run";
import { Signalbox } from "../signalbox";
import type { Call, Tool } from "../types";
import { isOpen, Leftovers, newCallId } from "./leftovers";

/** Where a call is on the record. */
export interface Place {
  run: OpenRun;
  callId: string;
}

export interface SessionOptions {
  /** The same for every proxy in front of the same server. */
  identity: string;
  labels: Record<string, string>;
  serverName(): string;
  tools(): Tool[];
  onUnreachable(error: unknown): void;
}

const IDENTITY_LABEL = "mcp_proxy";

/** The proxy's runs: its own, which the first call opens, and those in which earlier proxies left calls waiting. */
export class Session {
  readonly #options: SessionOptions;
  readonly #signalbox: Signalbox;
  readonly #connection: Connection;
  readonly #used = new Set<OpenRun>();
  #own?: OpenRun;
  #declared = "";
  #leftovers?: Leftovers;
  #lastPlacing: Promise<unknown> = Promise.resolve();

  constructor(url: string, key: string, options: SessionOptions) {
    let checking: Promise<void> | undefined;
    const onRetry = (): void => {
      checking ??= this.#connection
        .check()
        .catch(options.onUnreachable)
        .finally(() => (checking = undefined));
    };
    this.#options = options;
    this.#signalbox = new Signalbox({ url, key, onRetry });
    this.#connection = new Connection(url, key, onRetry);
  }

  /** A new call goes into the proxy's own run, unless it repeats one that was left waiting. */
  place(callKey: string): Promise<Place> {
    const placing = this.#lastPlacing.then(() => this.#place(callKey));
    this.#lastPlacing = placing.catch(() => {});
    return placing;
  }

  /** Whether an error says that the run takes no more calls through nobody's decision. The next call then opens another. */
  leaveIfSpent(run: OpenRun, code: unknown): boolean {
    if (code !== "run_ended" && code !== "too_many_steps") return false;
    if (run === this.#own) this.#own = undefined;
    return true;
  }

  /** Waits until a call has an outcome or may run. It starts no attempt, so giving up at any moment leaves none behind. */
  async untilReady({ id }: OpenRun, call: Call, cancel: AbortSignal): Promise<void> {
    const request = { body: encode({ ...call, start: false, wait_s: LONG_POLL_S }), cancel };
    let answer: { action: string; ready?: true };
    do answer = await this.#connection.request("POST", `/runs/${id}/calls`, request);
    while (answer.action === "wait" && !answer.ready);
  }

  /** Finishes the runs in which nothing waits. The others stay open for a later proxy. */
  async close(): Promise<void> {
    const finishing = [...this.#used].map(async (run) => {
      const { status, steps } = await run.read();
      if (status === "running" && !steps.some(isOpen)) await run.finish();
    });
    await Promise.allSettled(finishing);
  }

  async #place(callKey: string): Promise<Place> {
    this.#leftovers ??= await Leftovers.find(this.#connection, `${IDENTITY_LABEL}=${this.#options.identity}`);
    const leftover = await this.#leftovers.take(callKey);
    const run = leftover ? await this.#open(leftover.externalId) : await this.#ownRun();
    return { run, callId: leftover?.callId ?? newCallId(callKey) };
  }

  async #ownRun(): Promise<OpenRun> {
    const run = (this.#own ??= await this.#open(`mcp-${randomUUID()}`));
    const tools = this.#options.tools();
    const declared = run.id + encode(tools);
    if (declared === this.#declared) return run;
    try {
      await declare(run, tools);
    } catch (error) {
      if (isRefusal(error, 409) && this.leaveIfSpent(run, error.code)) return this.#ownRun();
      throw error;
    }
    this.#declared = declared;
    return run;
  }

  async #open(externalId: string): Promise<OpenRun> {
    const { identity, labels, serverName } = this.#options;
    const run = await this.#signalbox.openRun({
      goal: `Use the tools of the MCP server ${serverName()}`,
      labels: { mcp_server: serverName(), ...labels, [IDENTITY_LABEL]: identity },
      tools: [],
      external_id: externalId,
    });
    this.#used.add(run);
    return run;
  }
}

/** One tool's broken schema must not cost the server its other tools. That tool goes in without it. */
async function declare(run: OpenRun, tools: Tool[]): Promise<void> {
  try {
    await run.setTools(tools);
  } catch (error) {
    if (!isRefusal(error, 422)) throw error;
    const faulty = new Set(error.faults.map(({ path }) => path));
    const isFaulty = (index: number): boolean => faulty.has(`/tools/${index}/input_schema`);
    await run.setTools(tools.map((tool, index) => (isFaulty(index) ? { ...tool, input_schema: undefined } : tool)));
  }
}
