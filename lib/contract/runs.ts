import { z } from "zod";
import { checkReportSchema, stepVerdictSchema } from "../core/check/report";
import { recoverySchema } from "../core/dead-end/recovery";
import { callSchema } from "../core/escalation/escalation";
import { jsonValue, name, time } from "../core/fields";
import { labelsSchema } from "../core/plan/plan";
import { stepSchema, stepStatusSchema } from "../core/plan/step";
import { riskSchema, toolSchema } from "../core/plan/tool";
import { attemptErrorSchema, attemptSchema } from "../core/run/attempt";
import { guidanceSchema, runStatusSchema } from "../core/run/directive";
import { erasureSchema, legalHoldSchema } from "../core/run/erasure";
import { anyOf, pageQuery } from "./common";

export const stepViewSchema = stepSchema.extend({
  status: stepStatusSchema,
  attempts: z.int(),
  output: jsonValue,
  error: attemptErrorSchema.nullable(),
  escalation_id: z.string().nullable().meta({ description: "Its open escalation" }),
  on_hold: z.boolean().meta({ description: "An open patch, or an attempt left to finish, holds it back" }),
  retry_at: time.nullable(),
  live_branch: z.string().nullable().meta({ description: "The branch that a decision point takes" }),
  tried_branches: z.array(z.string()).meta({ description: "Those that it has left behind" }),
  verdict: stepVerdictSchema
    .nullable()
    .meta({ description: "Set if the check found something, or there are criteria" }),
  vouched: z.boolean().meta({ description: "A person accepted or supplied its output" }),
});
export type StepView = z.infer<typeof stepViewSchema>;

export const stepDetailSchema = stepViewSchema.extend({
  call: callSchema.nullable(),
  history: z.array(attemptSchema),
});
export type StepDetail = z.infer<typeof stepDetailSchema>;

export const runSummarySchema = z.object({
  id: z.string(),
  goal: z.string(),
  status: runStatusSchema,
  risk_level: riskSchema,
  labels: labelsSchema,
  open: z.boolean(),
  imported: z.boolean(),
  check_status: checkReportSchema.shape.overall_status.nullable().meta({ description: "Of its last check as a whole" }),
  agent: z.object({ id: z.string(), name: z.string() }),
  external_id: z.string().nullable(),
  parent_run_id: z.string().nullable(),
  plan_version: z.int(),
  step_count: z.int().meta({ description: "Without those that are dormant or abandoned" }),
  finished_step_count: z.int(),
  open_escalation_count: z.int(),
  override_id: z.string().nullable().meta({ description: "The patch of its open override" }),
  created_at: time,
  ended_at: time.nullable(),
  last_seen_at: time,
  legal_hold: legalHoldSchema.nullable(),
  erased: erasureSchema.nullable().meta({ description: "Set once its content is gone" }),
});
export type RunSummary = z.infer<typeof runSummarySchema>;

export const runViewSchema = runSummarySchema.extend({
  constraints: z.array(z.string()),
  max_backtracks: z.int(),
  tools: z.array(toolSchema),
  steps: z.array(stepViewSchema),
  guidance: z.array(guidanceSchema),
  backtracks: z.array(recoverySchema),
  last_check: checkReportSchema.omit({ steps: true }).extend({ at: time }).nullable(),
  output: jsonValue,
});
export type RunView = z.infer<typeof runViewSchema>;

export const changesQuery = z.object({
  since: z.coerce
    .number()
    .int()
    .min(0)
    .max(2 ** 31 - 1)
    .default(0)
    .meta({ description: "The `seq` of the last answer" }),
});

const seq = z.int().meta({ description: "Send it as `since` next time" });
export const runChangesSchema = z
  .discriminatedUnion("whole", [
    z.object({ seq, whole: z.literal(true), run: runViewSchema }),
    z.object({
      seq,
      whole: z.literal(false),
      run: runSummarySchema.extend({
        steps: z.array(stepViewSchema).meta({ description: "Those that may have changed. New ones go at the end" }),
      }),
    }),
  ])
  .meta({ description: "A step's `output` is null here, unless the check has a finding against it" });
export type RunChanges = z.infer<typeof runChangesSchema>;

export const patchedPlanSchema = runViewSchema
  .pick({
    goal: true,
    risk_level: true,
    constraints: true,
    labels: true,
    max_backtracks: true,
    open: true,
    tools: true,
  })
  .extend({ steps: z.array(stepSchema).meta({ description: "Empty for an open run, whose agent picks the calls" }) });
export type PatchedPlan = z.infer<typeof patchedPlanSchema>;

export const runsQuery = pageQuery.extend({
  status: anyOf(runStatusSchema),
  risk: anyOf(riskSchema),
  external_id: name.optional(),
  parent_run_id: name.optional(),
  label: z.string().optional().meta({ description: "`key=value`" }),
  q: z.string().optional().meta({ description: "Searches the goal, the labels and the agent's name" }),
});

export const messageViewSchema = z.object({ seq: z.int(), at: time, messages: z.array(jsonValue) });
export type MessageView = z.infer<typeof messageViewSchema>;

export const suggestionsQuery = z.object({ step_id: name.optional() });
export const suggestionsSchema = z.object({
  sentences: z.array(z.string()).meta({ description: "Sentences of the command set that fit the step" }),
});
export type Suggestions = z.infer<typeof suggestionsSchema>;
