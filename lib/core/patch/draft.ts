import type { Operation } from "./operation";

/** What a model, or the command set, makes of an instruction. */
export type PatchDraft =
  | { kind: "operations"; summary: string; operations: Operation[] }
  | { kind: "question"; question: string }
  | { kind: "failed"; problem: string };
