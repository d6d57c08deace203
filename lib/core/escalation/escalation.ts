import { z } from "zod";
import { actorSchema } from "../actor";
import { checkReportSchema } from "../check/report";
import { forkSchema, recoverySchema } from "../dead-end/recovery";
import { jsonObject, jsonValue, time } from "../fields";
import { modelTrySchema, sourceSchema } from "../model-try";
import { effectSchema } from "../plan/tool";
import { routingSchema } from "../policy/routing";
import { attemptSchema } from "../run/attempt";

export const reasonSchema = z.enum([
  "RETRY_BUDGET_EXHAUSTED",
  "NON_RETRYABLE_ERROR",
  "DEAD_END",
  "PARTIAL_FAILURE",
  "APPROVAL_REQUIRED",
  "OUTCOME_UNKNOWN",
  "PATCH_FAILED",
  "AGENT_QUESTION",
  "AGENT_SILENT",
]);
export type Reason = z.infer<typeof reasonSchema>;

export const urgencySchema = z.enum(["LOW", "MEDIUM", "HIGH", "CRITICAL"]);
export type Urgency = z.infer<typeof urgencySchema>;

export const actionSchema = z.enum([
  "retry",
  "skip",
  "provide_output",
  "accept",
  "approve",
  "reject",
  "answer",
  "abort",
]);
export type Action = z.infer<typeof actionSchema>;

export const escalationStatusSchema = z.enum(["open", "claimed", "resolved"]);

/** The part of a report that is judgement: a template's at first, and the model's once that passes. */
export const judgementSchema = z.object({
  error_summary: z.string(),
  state_at_failure: z.string(),
  blocking_issue: z.string(),
  recommended_human_action: z.string(),
  urgency: urgencySchema,
});
export type Judgement = z.infer<typeof judgementSchema>;

const deadEndSchema = recoverySchema
  .pick({
    dead_end_detected: true,
    dead_end_branch_id: true,
    backtrack_target_step_id: true,
    backtrack_target_description: true,
    alternative_branch_id: true,
    alternative_branch_rationale: true,
    next_action: true,
    lessons_from_dead_end: true,
    confidence: true,
    require_human_approval: true,
    review_rationale: true,
    abandoned_step_ids: true,
    alternative_step_ids: true,
  })
  .extend({
    tree: z.array(forkSchema),
    backtracks: z.array(recoverySchema).meta({ description: "Those that the run made before" }),
  });

/** Every report has the same base. One on an output adds the check's fields, and one on a dead end the recovery's. */
export const reportSchema = judgementSchema.extend({
  ...checkReportSchema.partial().shape,
  ...deadEndSchema.partial().shape,
  escalation_reason: reasonSchema,
  action_name: z.string().nullable(),
  original_goal: z.string(),
  attempts_made: z.int(),
  last_error: z.string().nullable(),
  history: z.array(attemptSchema.omit({ args: true })).meta({ description: "The attempts that led here" }),
  tries: z.array(modelTrySchema).optional().meta({ description: "With PATCH_FAILED and DEAD_END: the model's tries" }),
});
export type Report = z.infer<typeof reportSchema>;

export const callSchema = z.object({
  tool: z.string(),
  effect: effectSchema,
  args: jsonObject.meta({ description: "With references resolved, where they can be" }),
  sources: z
    .array(z.object({ at: z.string(), step_id: z.string(), path: z.string() }))
    .meta({ description: "For each place in `args` that a reference filled: the step and the path that it read" }),
});
export type Call = z.infer<typeof callSchema>;

/** What policy asks of a call. */
export const gateSchema = z.object({
  rules: z.array(
    z.object({
      name: z.string(),
      problem: z.string().nullable().meta({ description: "Why its condition could not be evaluated" }),
    }),
  ),
  people: z.array(z.string()).nullable().meta({ description: "If set, only these may approve" }),
});
export type Gate = z.infer<typeof gateSchema>;

export const escalationSchema = z.object({
  id: z.string(),
  step_id: z.string().nullable(),
  step_title: z.string().nullable(),
  reason: reasonSchema,
  urgency: urgencySchema,
  status: escalationStatusSchema,
  fingerprint: z.string().meta({ description: "Equal for escalations with one cause" }),
  report: reportSchema,
  source: sourceSchema,
  allowed_actions: z.array(actionSchema),
  digest: z.string().meta({ description: "Names what the person sees; `approve` must send it" }),
  needs_reviewer: z.boolean().meta({ description: "Only a reviewer may `approve`" }),
  call: callSchema.nullable(),
  question: z.string().nullable(),
  answer_schema: jsonObject.nullable(),
  answer: jsonValue,
  patch_id: z
    .string()
    .nullable()
    .meta({ description: "The action that waits for a reviewer, or the patch that failed" }),
  gate: gateSchema.nullable().meta({ description: "The rules of policy that ask for this approval" }),
  claimed_by: actorSchema.nullable().meta({ description: "Who claimed it, or was assigned it" }),
  ...routingSchema.shape,
  expired: z.boolean().meta({ description: "A deadline rejected it or aborted its run. No person said no" }),
  snoozed_until: time.nullable(),
  comments: z.array(z.object({ by: actorSchema, at: time, text: z.string() })),
  created_at: time,
  resolution: z
    .object({
      action: z.enum([...actionSchema.options, "patched", "settled", "run_ended"]),
      by: actorSchema,
      at: time,
      note: z.string().nullable(),
      patch_id: z.string().nullable(),
    })
    .nullable(),
});
export type Escalation = z.infer<typeof escalationSchema>;
export type Resolution = NonNullable<Escalation["resolution"]>;
