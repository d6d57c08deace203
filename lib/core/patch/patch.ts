import { z } from "zod";
import { actorSchema } from "../actor";
import { actionSchema, urgencySchema } from "../escalation/escalation";
import { jsonObject, jsonValue, time } from "../fields";
import { modelTrySchema, sourceSchema } from "../model-try";
import { stepSchema, stepStatusSchema } from "../plan/step";
import { effectSchema, riskSchema } from "../plan/tool";
import { routingSchema } from "../policy/routing";
import { operationSchema, overrideTypeSchema } from "./operation";

export const patchStatusSchema = z.enum([
  "drafting",
  "needs_clarification",
  "proposed",
  "applied",
  "rejected",
  "failed",
  "stale",
]);
export type PatchStatus = z.infer<typeof patchStatusSchema>;

export function isOpenPatch(patch: { status: PatchStatus }): boolean {
  return patch.status !== "applied" && patch.status !== "rejected";
}

/** It has a proposal that a person has yet to decide, so its deadline runs. */
export function awaitsDecision(patch: { status: PatchStatus }): boolean {
  return patch.status === "proposed" || patch.status === "stale";
}

export const stepChangeSchema = z.object({
  step_id: z.string(),
  change: z
    .enum(["added", "changed", "removed", "run_again", "retried", "skipped", "output_set", "switched", "affected"])
    .meta({ description: "`affected` is a step that the patch leaves as it is, but that follows one that it changes" }),
  running: z.enum(["interrupted", "left_to_finish"]).nullable().meta({ description: "What becomes of a live attempt" }),
  before: stepSchema.nullable(),
  after: stepSchema.nullable(),
  status_before: stepStatusSchema.nullable(),
  status_after: stepStatusSchema.nullable(),
  effect: effectSchema.meta({ description: "The stronger of the effects before and after" }),
  resolved_args: jsonObject.nullable().meta({ description: "The arguments after the patch, as far as they are known" }),
  output: jsonValue.optional().meta({ description: "With `output_set`: what later steps will read" }),
  reason: z.string().nullable(),
});
export type StepChange = z.infer<typeof stepChangeSchema>;

export const sideEffectSchema = z.object({
  step_id: z.string(),
  tool: z.string(),
  effect: effectSchema,
  happened: z.enum(["yes", "maybe"]),
  undone_by: z.string().nullable().meta({ description: "An inserted step that calls the tool's `compensate_with`" }),
  repeats: z.boolean().meta({ description: "The step will run again" }),
  text: z.string(),
});
export type SideEffect = z.infer<typeof sideEffectSchema>;

/** What the validator works out from valid operations: all that a person sees before approving. */
export const assessmentSchema = z.object({
  impact_assessment: z.object({
    invalidated_completed_steps: z.array(z.string()),
    interrupted_in_progress_steps: z.array(z.string()),
    affected_pending_steps: z.array(z.string()),
    unaffected_steps: z.array(z.string()),
    estimated_rewind_cost: z.string(),
  }),
  revised_plan: z.array(z.string()),
  diff: z.object({
    steps: z.array(stepChangeSchema).meta({ description: "Every step in the impact, and every inserted one" }),
    goal: z.object({ before: z.string(), after: z.string() }).nullable(),
    constraints: z.object({ before: z.array(z.string()), after: z.array(z.string()) }).nullable(),
    guidance: z.array(z.object({ step_id: z.string().nullable(), text: z.string() })),
    side_effects: z.array(sideEffectSchema),
  }),
  risk: riskSchema,
  requires_human_review: z.boolean().meta({ description: "A reviewer who is none of its authors must approve it" }),
  review_rationale: z.string(),
  digest: z.string(),
});
export type Assessment = z.infer<typeof assessmentSchema>;

export const patchSchema = z.object({
  id: z.string(),
  status: patchStatusSchema,
  origin: z.enum(["override", "action", "revision", "backtrack"]),
  type: overrideTypeSchema.nullable(),
  source: sourceSchema,
  step_id: z.string().nullable().meta({ description: "The step that was selected" }),
  escalation_id: z.string().nullable().meta({ description: "The escalation whose action it is, or its PATCH_FAILED" }),
  action: actionSchema.nullable().meta({ description: "The action that it carries out" }),
  recovery_id: z.string().nullable().meta({ description: "The backtrack that it carries out" }),
  instruction: z.string().nullable(),
  notes: z.string().nullable(),
  authors: z.array(actorSchema),
  round: z.int().meta({ description: "Rises each time that it is drafted again" }),
  question: z.string().nullable(),
  clarifications: z.array(z.object({ question: z.string().nullable(), answer: z.string(), by: actorSchema, at: time })),
  tries: z.array(modelTrySchema),
  problem: z.string().nullable().meta({ description: "Why it failed, or what made it stale" }),
  override_summary: z.string().nullable(),
  patch_operations: z.array(operationSchema),
  assessment: assessmentSchema.nullable(),
  urgency: urgencySchema.nullable().meta({ description: "From its risk, once it is proposed" }),
  ...routingSchema.shape,
  created_at: time,
  decision: z.object({ by: actorSchema, at: time, note: z.string().nullable() }).nullable(),
});
export type Patch = z.infer<typeof patchSchema>;
