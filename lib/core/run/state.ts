import type { CheckReport, StepVerdict } from "../check/report";
import type { Recovery } from "../dead-end/recovery";
import type { Escalation, Reason } from "../escalation/escalation";
import type { Json } from "../json";
import type { Patch } from "../patch/patch";
import type { Plan } from "../plan/plan";
import type { StepDefinition, StepStatus } from "../plan/step";
import type { Tool } from "../plan/tool";
import type { Attempt, AttemptError } from "./attempt";
import type { Guidance, RunStatus } from "./directive";
import type { Erasure, LegalHold } from "./erasure";

/** What changes with nearly every command. It is small, and enough to tell the run's status. */
export interface Head {
  id: string;
  /** Of the newest event. */
  seq: number;
  open: boolean;
  paused: boolean;
  ended: { status: "succeeded" | "aborted"; at: string } | null;
  plan_version: number;
  next_position: number;
  counts: { steps: number; off_branch: number; unfinished: number; active: number; ready: number };
  open_escalations: number;
  /** The open escalations that hold no step. */
  run_escalations: { id: string; reason: Reason }[];
  open_patch_ids: string[];
  override_id: string | null;
  /** An override has no proposal yet, so nothing at all is handed out. */
  held: boolean;
  /** The way out of a dead end is being decided, which holds the run too, but needs no person. */
  recovering: boolean;
  /** Attempts that the agent was asked to stop, and that have not ended. */
  interrupts: string[];
  idle_since: string | null;
}

export interface Brief extends Pick<Plan, "goal" | "risk_level" | "constraints" | "labels" | "max_backtracks"> {
  agent: { id: string; name: string };
  external_id: string | null;
  parent_run_id: string | null;
  created_at: string;
  guidance: Guidance[];
  vetoed_tools: string[];
  backtracks: Recovery[];
  last_check: (Omit<CheckReport, "steps"> & { at: string }) | null;
  /** It was read from a trace, and no agent waits on it. */
  imported: boolean;
  output: Json;
  legal_hold?: LegalHold;
  erased?: Erasure;
}

export type RuledTool = Pick<Tool, "name" | "effect" | "idempotent">;

export interface Catalog {
  present: Tool[];
  /** Tools that the agent withdrew. They are kept, so that none comes back weaker. */
  former: Tool[];
  /** What policy puts in place of the agent's word. */
  ruled?: RuledTool[];
}

export interface Step {
  definition: StepDefinition;
  position: number;
  status: StepStatus;
  output: Json;
  /** An imported call whose result the trace does not hold. */
  unrecorded: boolean;
  /** A person accepted or supplied the output. */
  vouched: boolean;
  verdict: StepVerdict | null;
  /** What its attempts since the last success say that they changed. */
  effects: string[];
  error: AttemptError | null;
  attempt_ids: string[];
  /** The failures that count against the present retry budget. */
  failure_ids: string[];
  /** Its last attempt succeeded. The status can hide that, once the step is skipped or its branch abandoned. */
  took_effect: boolean;
  outcome_unknown: boolean;
  retry_at: string | null;
  /** The `seq` at which it became the call that it is. Idempotency keys and approvals are bound to it. */
  epoch: number;
  approved_digest: string | null;
  escalation_id: string | null;
  /** The reason of its last escalation, if a deadline ended that. */
  expired?: Reason;
  /** Ids of the proposed patches that it must wait for, and `FINISHING` while it waits for attempts left to finish. */
  holds: string[];
  /** A patch changed the step under this attempt, which was left to finish. */
  superseded: { attempt_id: string; then: "pending" | "skipped" } | null;
  by_person: boolean;
  live_branch: string | null;
  tried_branches: string[];
  /** In an open run: the tally of its tool and arguments, as the agent sent them. */
  tally_id: string | null;
  dependencies: readonly string[];
  dependants: readonly string[];
  /** How many of its dependencies are not settled. */
  unmet: number;
}

export interface AttemptState extends Attempt {
  result_digest: string | null;
}

/** What an open run remembers of one call, of one tool with the same arguments, or of one tool. */
export interface Tally {
  step_id: string | null;
  failure_ids: string[];
}

export interface Records {
  steps: Step;
  attempts: AttemptState;
  escalations: Escalation;
  patches: Patch;
  tallies: Tally;
}
export type Collection = keyof Records;
export const COLLECTIONS = ["steps", "attempts", "escalations", "patches", "tallies"] as const satisfies Collection[];

/** A run, or the part of one that a command needs. Records are never changed in place, only replaced. */
export type Run = { [C in Collection]: Map<string, Records[C]> } & {
  head: Head;
  brief: Brief;
  catalog: Catalog;
  /** Null if all of the run is here. Otherwise: whether all steps are, and which records were sought in vain. */
  part: { plan: boolean; absent: ReadonlySet<string> } | null;
};

export function isFinished(status: StepStatus): boolean {
  return status === "succeeded" || status === "skipped" || isOffBranch(status);
}

export function hasOutput({ status }: Pick<Step, "status">): boolean {
  return status === "succeeded" || status === "checking" || status === "held";
}

export function isOffBranch(status: StepStatus): boolean {
  return status === "dormant" || status === "abandoned";
}

/** Whether its dependants may go on. A step that was skipped early still passes on the wait for what came before it. */
export function isSettled(step: Step): boolean {
  return isOffBranch(step.status) || (isFinished(step.status) && step.unmet === 0);
}

/** Whether it can be handed out, once any backoff is over. */
export function isReady(step: Step): boolean {
  return step.status === "pending" && step.unmet === 0 && step.holds.length === 0;
}

/** How far the run is. Steps of a branch that it is not on are neither done nor still to do. */
export function progressOf({ counts }: Head): { steps: number; unfinished: number } {
  return { steps: counts.steps - counts.off_branch, unfinished: counts.unfinished };
}

export function handsOut(head: Head): boolean {
  return !head.ended && !head.paused && !head.held && !head.recovering;
}

export function statusOf(head: Head): RunStatus {
  if (head.ended) return head.ended.status;
  if (head.paused) return "paused";
  if (head.counts.active > 0 || head.recovering || (head.counts.ready > 0 && !head.held)) return "running";
  const betweenCalls = head.open && head.open_escalations === 0 && head.open_patch_ids.length === 0;
  return betweenCalls ? "running" : "waiting";
}

const toolMaps = new WeakMap<Catalog, ReadonlyMap<string, Tool>>();

export function toolsOf({ catalog }: Pick<Run, "catalog">): ReadonlyMap<string, Tool> {
  let tools = toolMaps.get(catalog);
  if (!tools) {
    tools = new Map(catalog.present.map((tool) => [tool.name, asRuled(catalog, tool)]));
    toolMaps.set(catalog, tools);
  }
  return tools;
}

/** The tool as it was last declared, and as policy rules it. One that never was declared has the defaults. */
export function toolNamed(run: Pick<Run, "catalog">, name: string): Tool {
  const present = toolsOf(run).get(name);
  if (present) return present;
  const former = run.catalog.former.find((tool) => tool.name === name);
  return asRuled(run.catalog, former ?? { name, effect: "write", idempotent: false });
}

function asRuled({ ruled }: Catalog, tool: Tool): Tool {
  const ruling = ruled?.find(({ name }) => name === tool.name);
  return ruling ? { ...tool, ...ruling } : tool;
}
