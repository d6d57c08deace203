import { z } from "zod";
import { sourceSchema } from "../model-try";

export const verdictStatusSchema = z.enum(["success", "failure", "degraded", "skipped", "unknown"]);
export type VerdictStatus = z.infer<typeof verdictStatusSchema>;

export const recommendedActionSchema = z.enum(["retry", "skip", "rollback", "escalate", "continue"]);
export type RecommendedAction = z.infer<typeof recommendedActionSchema>;

export const evidenceSchema = z.object({
  path: z.string().meta({ description: "A JSON Pointer into the output; empty for the whole of it" }),
  quote: z.string().meta({
    description:
      "Text found in the string at `path`, or in the compact JSON text of any other value there. " +
      "Empty where there is no text to show",
  }),
  note: z.string(),
});
export type Evidence = z.infer<typeof evidenceSchema>;

export const degradationSchema = z.object({ expected: z.string(), actual: z.string(), gap: z.string() });

export const stepVerdictSchema = z.object({
  step_id: z.string(),
  step_name: z.string(),
  status: verdictStatusSchema,
  evidence: z.array(evidenceSchema),
  failure_mode: z.string().nullable(),
  degradation_details: degradationSchema.nullable(),
  downstream_impact: z
    .array(z.string())
    .meta({ description: "The steps built on this output, nearest first. Empty if the output is sound" }),
  recoverable: z.boolean(),
  recommended_action: recommendedActionSchema,
  success_criteria: z
    .enum(["none", "judged", "not_judged"])
    .meta({ description: "Whether the step has criteria in words, and whether a model judged them" }),
  source: sourceSchema,
});
export type StepVerdict = z.infer<typeof stepVerdictSchema>;

export const cascadeSchema = z.object({
  root_step_id: z.string(),
  affected_steps: z.array(z.string()).meta({ description: "Nearest first" }),
  propagation_path: z.array(z.string()).meta({ description: "From the root to the farthest affected step" }),
});
export type Cascade = z.infer<typeof cascadeSchema>;

export const checkReportSchema = z.object({
  workflow_id: z.string(),
  overall_status: z.enum(["success", "partial_failure", "failure", "degraded"]),
  steps: z.array(stepVerdictSchema),
  cascading_failures: z.array(cascadeSchema),
  summary: z.string(),
  requires_human_review: z.boolean(),
  source: sourceSchema,
});
export type CheckReport = z.infer<typeof checkReportSchema>;

/** Whether the check has something to say against the step. */
export function isFinding({ status }: Pick<StepVerdict, "status">): boolean {
  return status !== "success" && status !== "skipped";
}
