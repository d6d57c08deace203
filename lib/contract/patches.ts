import { z } from "zod";
import { name, withoutNulls, words } from "../core/fields";
import { operationsInputSchema, overrideTypeSchema } from "../core/patch/operation";
import { assessmentSchema, patchSchema, patchStatusSchema } from "../core/patch/patch";
import { riskSchema } from "../core/plan/tool";
import { queueName } from "../core/policy/routing";
import { anyOf, pageQuery } from "./common";

const assessed = assessmentSchema.shape;

/** The assessment's fields are null until the patch is first proposed. */
export const patchViewSchema = patchSchema.omit({ assessment: true }).extend({
  patch_id: z.string(),
  run_id: z.string(),
  goal: z.string(),
  impact_assessment: assessed.impact_assessment.nullable(),
  revised_plan: assessed.revised_plan.nullable(),
  diff: assessed.diff.nullable(),
  risk: assessed.risk.nullable(),
  requires_human_review: assessed.requires_human_review.nullable(),
  review_rationale: assessed.review_rationale.nullable(),
  digest: assessed.digest.nullable(),
});
export type PatchView = z.infer<typeof patchViewSchema>;

export const patchSummarySchema = patchViewSchema.omit({ impact_assessment: true, revised_plan: true, diff: true });
export type PatchSummary = z.infer<typeof patchSummarySchema>;

export const patchesQuery = pageQuery.extend({
  status: anyOf(patchStatusSchema),
  risk: anyOf(riskSchema),
  run_id: name.optional(),
  queue: anyOf(queueName),
});

export const overrideBody = z.preprocess(
  (body) => withoutNulls(body),
  z
    .object({
      type: overrideTypeSchema,
      step_id: name.optional(),
      instruction: words.optional(),
      notes: z.string().optional(),
      operations: operationsInputSchema.optional(),
    })
    .refine((body) => body.instruction !== undefined || body.operations !== undefined, {
      path: ["instruction"],
      message: "Give an instruction, or operations",
    }),
);

export const clarifyBody = z.object({ answer: words });
export const approveBody = z.object({ digest: z.string(), note: z.string().nullish() });
export const rejectBody = z.object({ note: words });
