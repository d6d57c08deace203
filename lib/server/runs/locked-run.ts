import type { Actor } from "../../core/actor";
import type { Secrets } from "../../core/mask/secrets";
import type { Command } from "../../core/run/commands";
import { decide } from "../../core/run/decide";
import type { RunEvent } from "../../core/run/events";
import { evolve } from "../../core/run/evolve";
import { runIdOf } from "../../core/run/ids";
import { notFound } from "../../core/run/lookup";
import { isReady, type Run } from "../../core/run/state";
import { currentPolicy } from "../access/policy";
import { appendEvents } from "../audit/append-events";
import type { SqlTx } from "../database/database";
import { queueMessages } from "../notifications";
import { noteSecrets, secretsOf } from "../privacy/run-secrets";
import type { Services } from "../services";
import type { Controls } from "./controls";
import { isOutage } from "./outage";
import { queueJobs } from "./queue-jobs";
import { loadingAsNeeded, lockRun, type LoadedRun, type Prefetch } from "./store/load";
import { markSeen, saveRun } from "./store/save";

export type Caller = Services & { actor: Actor };
type WithoutActor<Each> = Each extends unknown ? Omit<Each, "actor"> : never;
export type Order = WithoutActor<Command>;

const SEEN_EVERY_MS = 1000;

/** A run that this transaction alone may change. The state, its events and the jobs that they cause go in together. */
export class LockedRun {
  constructor(
    private readonly tx: SqlTx,
    private readonly caller: Caller,
    readonly loaded: LoadedRun & { controls: Controls },
  ) {}

  static async open(tx: SqlTx, caller: Caller, runId: string, prefetch: Prefetch = {}): Promise<LockedRun> {
    return new LockedRun(tx, caller, await lockRun(tx, caller, runId, prefetch));
  }

  get run(): Run {
    return this.loaded.run;
  }

  get controls(): Controls {
    return this.loaded.controls;
  }

  read<T>(read: (run: Run) => T): Promise<T> {
    return loadingAsNeeded(this.tx, this.run, read);
  }

  secrets(): Promise<Secrets> {
    return secretsOf(this.tx, this.controls.policy, this.run);
  }

  async execute(order: Order): Promise<RunEvent[]> {
    const { actor, settings } = this.caller;
    const circumstances = {
      ...this.controls,
      hasModel: settings.model !== null,
      outage: await isOutage(this.tx, this.run, order),
    };
    const now = new Date();
    const events = await this.read((run) => decide(run, { ...order, actor, circumstances }, now));
    if (events.length > 0) {
      await storeEvents(this.tx, this.caller, this.loaded, events, evolve(this.run, events), now);
    } else if (actor.type === "agent" && now.getTime() - this.loaded.lastSeenAt.getTime() > SEEN_EVERY_MS) {
      await markSeen(this.tx.defer, this.run.head.id);
    }
    return events;
  }
}

/** `after` is the run as `events` leave it, and `loaded` becomes that. */
export async function storeEvents(
  tx: SqlTx,
  caller: Caller,
  loaded: LoadedRun & { controls?: Controls },
  events: RunEvent[],
  after: Run,
  now: Date,
): Promise<void> {
  const { id, seq } = loaded.run.head;
  const seen = caller.actor.type === "agent";
  const { hash } = await appendEvents(tx, id, seq === 0 ? null : { seq, hash: loaded.auditHash }, events);
  const policy = loaded.controls?.policy ?? (await currentPolicy(tx));
  await noteSecrets(tx, policy, after, events);
  await saveRun(tx, loaded.run, after, { auditHash: hash, now, seen, secrets: () => secretsOf(tx, policy, after) });
  await queueJobs(tx, caller, after, events);
  await queueMessages(tx, caller, after, events);
  Object.assign(loaded, { run: after, auditHash: hash, ...(seen && { lastSeenAt: now }) });
  const announce = isMereProgress(after, events) ? caller.changes.announceProgress : caller.changes.announce;
  tx.afterCommit(() => announce(id));
}

/** A plan's steps began or succeeded, and none is left ready. A worker that was woken for this would find nothing. */
function isMereProgress({ head, steps }: Run, events: RunEvent[]): boolean {
  const isRoutine = events.every(({ type }) => type === "attempt.started" || type === "attempt.succeeded");
  return isRoutine && !head.open && ![...steps.values()].some(isReady);
}

/** The run that an attempt, an escalation, a patch or a backtrack belongs to. */
export function runOf(noun: "attempt" | "escalation" | "patch" | "backtrack", id: string): string {
  const runId = runIdOf(id);
  if (runId === null) throw notFound(noun, id);
  return runId;
}
