import { z } from "zod";
import { jsonObject, time, withoutNulls } from "../fields";

export const errorKindSchema = z.enum(["timeout", "connection", "rate_limit", "server", "auth", "invalid", "other"]);
export type ErrorKind = z.infer<typeof errorKindSchema>;

/** The `code` of a failure in which the tool ran, but its output could not be delivered. It is never retried. */
export const OUTPUT_REFUSED = "output_refused";

export const attemptErrorSchema = z.object({
  message: z.string(),
  kind: errorKindSchema.default("other"),
  code: z.union([z.string(), z.number()]).optional(),
  retryable: z.boolean().optional(),
  retry_after_s: z.number().min(0).optional(),
});
export type AttemptError = z.infer<typeof attemptErrorSchema>;

export const attemptErrorInputSchema = z.preprocess((error) => withoutNulls(error), attemptErrorSchema);

export const attemptSchema = z.object({
  id: z.string(),
  step_id: z.string(),
  number: z.int().meta({ description: "Counts the step's attempts, from 1" }),
  tool: z.string(),
  args: jsonObject.meta({ description: "As handed out, with references resolved" }),
  idempotency_key: z.string(),
  lease_s: z.number(),
  status: z.enum(["running", "succeeded", "failed", "lapsed"]),
  interrupted: z.boolean().meta({ description: "The agent was asked to stop it" }),
  started_at: time,
  ended_at: time.nullable(),
  error: attemptErrorSchema.nullable(),
  effects: z.array(z.string()).meta({ description: "What the agent says that it changed" }),
});
export type Attempt = z.infer<typeof attemptSchema>;
