import type { Actor } from "../actor";
import type { CheckReport, StepVerdict } from "../check/report";
import type { RouteDraft } from "../dead-end/recovery";
import type { Judgement } from "../escalation/escalation";
import type { Assignment } from "../escalation/hand-over";
import type { Choice } from "../escalation/resolve";
import type { Json, JsonObject } from "../json";
import type { RecordedTry, Source } from "../model-try";
import type { Approval } from "../patch/approval";
import type { Operation } from "../patch/operation";
import type { Drafted, Override } from "../patch/override";
import type { Plan } from "../plan/plan";
import type { Tool } from "../plan/tool";
import type { TraceRun } from "../trace/trace-run";
import type { Circumstances } from "./decision";
import type { Erasure } from "./erasure";
import type { CallRequest } from "./open-calls";
import type { Result } from "./record-result";

type AgentCommand =
  | { type: "create"; plan: Plan }
  | { type: "hand_out"; max: number }
  /** With `max`, ready steps are handed out in the same breath. */
  | { type: "report"; attemptId: string; result: Result; max?: number }
  | { type: "call"; request: CallRequest; maxSteps: number; start?: boolean }
  | { type: "revise"; operations: Operation[]; maxSteps: number }
  | { type: "add_context"; messages: Json[] }
  | { type: "change_tools"; tools: Tool[] }
  | { type: "ask"; question: string; answerSchema: JsonObject | null }
  | { type: "dead_end"; stepId: string; reason: string }
  | { type: "finish"; output: Json };

type PersonCommand =
  | { type: "pause" | "resume" | "abort" | "place_hold" | "lift_hold"; note: string | null }
  | { type: "claim" | "release" | "release_if_covered"; escalationId: string }
  | { type: "assign"; escalationId: string; assignment: Assignment }
  | { type: "snooze"; escalationId: string; until: string | null }
  | { type: "comment"; escalationId: string; text: string }
  | { type: "resolve"; escalationId: string; choice: Choice }
  | { type: "override"; override: Override; drafter: Source; maxSteps: number }
  | { type: "clarify"; patchId: string; answer: string }
  | { type: "import"; trace: TraceRun; externalId: string }
  | { type: "record_check"; report: CheckReport }
  | { type: "erase"; cause: Erasure["cause"]; blobs: number }
  | { type: "reveal"; item: { step_id?: string; escalation_id?: string; patch_id?: string }; count: number }
  | { type: "refresh"; patchId: string }
  | { type: "approve"; patchId: string; approval: Approval }
  | { type: "reject"; patchId: string; note: string };

type SystemCommand =
  | { type: "lapse_lease"; attemptId: string }
  | { type: "pass_escalation_deadline" | "pass_patch_deadline"; id: string }
  | { type: "notice_silence"; cutoff: Date }
  | {
      type: "record_try";
      modelTry: RecordedTry;
      patchId?: string;
      escalationId?: string;
      recoveryId?: string;
      stepId?: string;
    }
  | { type: "accept_verdict"; attemptId: string; verdict: StepVerdict }
  | { type: "accept_route"; recoveryId: string; draft: RouteDraft; source: Source }
  | ({ type: "accept_draft" } & Drafted)
  | { type: "accept_report"; escalationId: string; judgement: Judgement };

/** Whether the actor's role may give the command at all is checked before it gets here. */
export type Command = (AgentCommand | PersonCommand | SystemCommand) & { actor: Actor; circumstances?: Circumstances };
