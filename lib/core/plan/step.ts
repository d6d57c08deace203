import { z } from "zod";
import { jsonObject, name, withoutNulls } from "../fields";

export const DEFAULT_MAX_ATTEMPTS = 3;
export const DEFAULT_BACKOFF_MS = 1000;
export const DEFAULT_LEASE_S = 60;

const DAY_S = 86_400;

export const stepSchema = z.object({
  id: name,
  title: z.string().optional(),
  tool: name.optional().meta({ description: "Required, except in a decision point" }),
  args: jsonObject.default(() => ({})),
  depends_on: z.array(name).default(() => []),
  requires_approval: z.boolean().optional(),
  expect: jsonObject.optional(),
  success_criteria: z.string().optional(),
  max_attempts: z.int().min(1).max(100).optional(),
  backoff_ms: z
    .number()
    .min(0)
    .max(DAY_S * 1000)
    .optional(),
  lease_s: z.number().positive().max(DAY_S).optional(),
  branches: z.array(name).min(1).optional(),
  branch: name.optional(),
});
export type StepDefinition = z.infer<typeof stepSchema>;

export const stepStatusSchema = z.enum([
  "pending",
  "awaiting_approval",
  "running",
  "checking",
  "held",
  "succeeded",
  "failed",
  "skipped",
  "dormant",
  "abandoned",
]);
export type StepStatus = z.infer<typeof stepStatusSchema>;

const STATE_FIELDS = [
  "status",
  "attempts",
  "output",
  "error",
  "escalation_id",
  "on_hold",
  "retry_at",
  "live_branch",
  "tried_branches",
  "verdict",
  "vouched",
];

/** Lets a step read from a run be sent back as it is. */
export function withoutState(step: unknown): unknown {
  return withoutNulls(step, STATE_FIELDS);
}

/** Strict, because a misspelt `requires_approval` must not pass for an ungated step. */
export const stepInputSchema = z.preprocess(withoutState, stepSchema.strict());
