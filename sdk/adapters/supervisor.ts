import { randomUUID } from "node:crypto";
import QuickLRU from "quick-lru";
import type { OpenRun } from "../open-run";
import { toOutcome } from "../outcome";
import { Signalbox } from "../signalbox";
import type { Call, CallOptions, CallOutcome, RunState, Tool } from "../types";
import { goalOf, numberedId, SharedConversation, unheard } from "./conversation";
import { enclosing, underEnclosing } from "./enclosing";
import { Toolbox } from "./toolbox";
import type { Message, SupervisorOptions } from "./types";

const DEFAULT_TIMEOUT_MS = 5000;
const RUNS_KEPT = 1000;

/** One tool call, as a framework makes it. */
export interface FrameworkCall<Context> extends Pick<Call, "tool" | "args" | "requires_approval"> {
  id: string;
  context: Context;
  messages: readonly Message[];
}

interface Session {
  run: OpenRun;
  conversation: SharedConversation;
  /** The catalog that the run was last given, and the request that gives it. */
  offered?: { catalog: readonly Tool[]; done: Promise<void> };
  /** Until its first outcome, a run that was found again holds guidance that the model may have had. */
  hasOutcome: boolean;
}

/** What the integrations share: finding a conversation's run, naming its calls, and making them. */
export abstract class BaseSupervisor<Context> {
  protected readonly pauses: boolean;
  protected readonly toolbox = new Toolbox();
  readonly #options: SupervisorOptions<Context>;
  readonly #signalbox: Signalbox;
  readonly #sessions = new QuickLRU<string, Promise<Session>>({ maxSize: RUNS_KEPT });
  /** For the calls that name no conversation. */
  #ownId = randomUUID();

  constructor(options: SupervisorOptions<Context> = {}) {
    if (options.pause && options.external_id === undefined) {
      throw new TypeError("`pause` needs an `external_id`, by which the run is found again after a restart.");
    }
    this.#options = options;
    this.#signalbox = options.signalbox ?? new Signalbox();
    this.pauses = options.pause ?? false;
  }

  /** A conversation's run, to read it or to ask a person a question. */
  async run(externalId?: string): Promise<OpenRun> {
    return (await this.#session(externalId ?? this.#defaultId(), [])).run;
  }

  /** Whether no call of the conversation can go on yet, so that it is too early to resume its agent. */
  async isWaiting(externalId?: string): Promise<boolean> {
    const { status } = await (await this.run(externalId)).read();
    return status === "waiting" || status === "paused";
  }

  /** Ends a conversation's run, which then takes no new call. */
  async finish(externalId?: string): Promise<RunState> {
    const id = externalId ?? this.#defaultId();
    const { run, conversation } = await this.#session(id, []);
    await conversation.share();
    const finished = await run.finish();
    this.#sessions.delete(id);
    if (id === this.#ownId) this.#ownId = randomUUID();
    return finished;
  }

  protected async call(
    call: FrameworkCall<Context>,
    { functions = {}, signal, onWait }: CallOptions,
  ): Promise<CallOutcome> {
    const place = this.#placeOf(call);
    const session = await this.#ready(place.externalId, call.messages);
    const enclosed = Object.entries(functions).map(([name, perform]) => [
      name,
      (...args: Parameters<typeof perform>) => enclosing.run(place, perform, ...args),
    ]);
    const outcome = await session.run.call(this.#request(call, place.callId), {
      functions: Object.fromEntries(enclosed),
      signal,
      onWait: (wait) => {
        void this.#share(session, call);
        onWait?.(wait);
      },
    });
    void this.#share(session, call);
    if (session.hasOutcome) return outcome;
    session.hasOutcome = true;
    return toOutcome(outcome, outcome.edited, unheard(outcome.guidance, call.messages));
  }

  /** For a framework that decides whether to pause before it runs the tool. */
  protected async mustWait(call: FrameworkCall<Context>): Promise<boolean> {
    const { externalId, callId } = this.#placeOf(call);
    const session = await this.#ready(externalId, call.messages);
    const waits = await session.run.mustWait(this.#request(call, callId));
    if (waits) await this.#share(session, call);
    return waits;
  }

  /** Resolves once people have the conversation, for an agent that is about to pause and perhaps to exit. */
  protected async flush(call: FrameworkCall<Context>): Promise<void> {
    await this.#share(await this.#session(this.#placeOf(call).externalId, call.messages), call);
  }

  #placeOf({ id, context, messages }: FrameworkCall<Context>): { callId: string; externalId: string } {
    const { external_id: stated } = this.#options;
    const own = typeof stated === "function" ? stated(context) : stated;
    const externalId = own ?? enclosing.getStore()?.externalId ?? this.#ownId;
    return { externalId, callId: underEnclosing(numberedId(id, messages)) };
  }

  #defaultId(): string {
    const { external_id: stated } = this.#options;
    if (typeof stated === "string") return stated;
    const hasNamedRuns = stated && (this.pauses || this.#sessions.size > 0);
    if (hasNamedRuns && !this.#sessions.has(this.#ownId)) {
      throw new TypeError(
        "This supervisor has a run for each conversation. Pass the `external_id` of the one you mean.",
      );
    }
    return this.#ownId;
  }

  #request({ tool, args, requires_approval }: FrameworkCall<Context>, call_id: string): Call {
    return {
      call_id,
      tool,
      args,
      requires_approval: requires_approval || undefined,
      lease_s: this.toolbox.leaseOf(tool),
    };
  }

  async #share({ conversation }: Session, { messages }: FrameworkCall<Context>): Promise<void> {
    if (this.#options.shareConversation !== false) await conversation.share(messages);
  }

  async #ready(externalId: string, messages: readonly Message[]): Promise<Session> {
    const session = await this.#session(externalId, messages);
    const { catalog } = this.toolbox;
    if (session.offered?.catalog !== catalog) session.offered = { catalog, done: session.run.addTools(catalog) };
    await session.offered.done.catch((error: unknown) => {
      session.offered = undefined;
      throw error;
    });
    return session;
  }

  #session(externalId: string, messages: readonly Message[]): Promise<Session> {
    let session = this.#sessions.get(externalId);
    if (!session) {
      session = this.#open(externalId, messages);
      this.#sessions.set(externalId, session);
      session.catch(() => this.#sessions.delete(externalId));
    }
    return session;
  }

  async #open(external_id: string, messages: readonly Message[]): Promise<Session> {
    const { risk_level, constraints, labels, max_backtracks, parent_run_id } = this.#options;
    const { shareConversation = true, timeoutMs = DEFAULT_TIMEOUT_MS } = this.#options;
    const goal = this.#options.goal ?? goalOf(shareConversation ? messages : []) ?? "An agent's tool calls";
    const definition = { goal, external_id, risk_level, constraints, labels, max_backtracks, parent_run_id };
    const run = await this.#signalbox.openRun({ ...definition, tools: this.toolbox.catalog }, {}, { timeoutMs });
    return { run, conversation: new SharedConversation(run), hasOutcome: false };
  }
}
