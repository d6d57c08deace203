import { SYSTEM, type Actor } from "../actor";
import { DEFAULT_POLICY, type Policy } from "../policy";
import type { StandingApproval } from "../policy/standing-approval";
import type { Stopped } from "../policy/stop";
import { Refusal } from "../refusal";
import type { RunEvent, RunEventBody } from "./events";
import { evolveInPlace, workingCopy } from "./evolve";
import { recordId } from "./ids";
import type { Run } from "./state";

/** What a command is decided by, beside the run itself. */
export interface Circumstances {
  policy: Policy;
  hasModel: boolean;
  /** The failure being reported is open in so many other runs that another branch would not help. */
  outage: boolean;
  stopped?: Stopped;
  standing?: readonly StandingApproval[];
}

/** One command being decided: the events so far, and the run as they leave it. */
export class Decision {
  readonly events: RunEvent[] = [];
  readonly run: Run;
  readonly at: string;

  constructor(
    readonly before: Run,
    readonly actor: Actor,
    readonly now: Date,
    readonly circumstances: Circumstances = { policy: DEFAULT_POLICY, hasModel: false, outage: false },
  ) {
    this.run = workingCopy(before);
    this.at = now.toISOString();
  }

  /** Records what the command's actor did. */
  emit(body: RunEventBody, actor: Actor = this.actor): void {
    const event = { ...body, at: this.at, actor };
    evolveInPlace(this.run, event);
    this.events.push(event);
  }

  /** Records what Signalbox did in consequence. */
  conclude(body: RunEventBody): void {
    this.emit(body, SYSTEM);
  }

  /** The id for a record that the next event makes. */
  nextId(kind: Parameters<typeof recordId>[0]): string {
    return recordId(kind, this.run.head.id, this.run.head.seq + 1);
  }

  refuseIfEnded(): void {
    const { ended } = this.run.head;
    if (!ended) return;
    const how = ended.status === "aborted" ? "was aborted" : "has finished";
    throw new Refusal("conflict", "run_ended", `The run ${how}, at ${ended.at}`);
  }
}
