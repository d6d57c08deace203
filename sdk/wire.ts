// The server's answers, as far as the client reads them.
import type { Failure, Guidance, Json, JsonObject, StepState, Tool } from "./types";

export type Told = Guidance & { warning?: true };

export interface StartedRun {
  id: string;
  tools: Tool[];
}

export interface Task {
  attempt_id: string;
  step_id: string;
  tool: string;
  args: JsonObject;
  idempotency_key: string;
  lease_s: number;
}

export interface Directive {
  action: "execute" | "wait" | "done" | "abort";
  tasks: Task[];
  interrupt: string[];
  guidance: Told[];
}

export type AttemptResult = { ok: true; output: unknown } | { ok: false; error: Failure };

export interface Receipt {
  step_status: StepState["status"] | null;
  escalation_id: string | null;
  warning?: string;
  next?: Directive;
}

export type CallAnswer = { step_id: string | null; guidance: Told[] } & (
  | { action: "execute"; task: Task }
  | { action: "wait"; escalation_id?: string | null; ready?: true }
  | { action: "result"; output?: Json; error?: Failure; warning?: string }
  | { action: "rejected"; reason: string; cause?: "rejected" | "expired" | "run_ended" }
);

export interface Escalation {
  id: string;
  answer: Json;
  expired?: boolean;
  resolution: { action: string; note: string | null } | null;
}
