// The server's answers, as far as the client reads them.
import type { Failure, Guidance, Json, JsonObject, StepState } from "./types";

export type Told = Guidance & { warning?: true };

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
  | { action: "wait" }
  | { action: "result"; output?: Json; error?: Failure; warning?: string }
  | { action: "rejected"; reason: string }
);

export interface Escalation {
  id: string;
  answer: Json;
  resolution: { action: string; note: string | null } | null;
}
