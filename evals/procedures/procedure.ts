import type { Run } from "../../lib/core/run/state";
import type { ModelCall } from "../../lib/procedures/model";
import type { Model } from "../../lib/procedures/model/connect-model";

export const METHODS = ["rules", "model", "baseline"] as const;
export type Method = (typeof METHODS)[number];

export interface Score {
  /** `wrong` has passed the validator, and so would reach a person as if it were right. */
  outcome: "right" | "asked" | "refused" | "wrong";
  /** What was answered, and what is wrong with it. */
  detail: string;
  /** Summed in the table, under these names. */
  counts?: Record<string, number | boolean>;
}

export interface Models extends ModelCall {
  judge: Model;
}

/** The ways to answer a case. Each scores its own answer. */
export interface Procedure<Case> {
  rules: (item: Case, run: Run) => Score;
  model: (item: Case, run: Run, models: Models) => Promise<Score>;
  baseline?: (item: Case, run: Run, models: Models) => Promise<Score>;
}

export function holdsWord(text: string, word: string): boolean {
  return text.toLowerCase().includes(word.toLowerCase());
}
