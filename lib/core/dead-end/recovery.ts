import { z } from "zod";
import { jsonObject, time } from "../fields";
import { modelTrySchema, sourceSchema } from "../model-try";

/** The way out of a dead end: the part of a recovery that is judgement, by the model or by the rules. */
export const routeSchema = z.object({
  dead_end_detected: z.boolean().meta({ description: "False if an action remains; `next_action` then takes it" }),
  backtrack_target_step_id: z.string().nullable(),
  alternative_branch_id: z.string().nullable(),
  alternative_branch_rationale: z.string().nullable(),
  next_action: z
    .object({ tool_name: z.string().nullable(), arguments: jsonObject, rationale: z.string() })
    .meta({ description: "With no target, there is no tool, and the rationale says what a person should do" }),
  lessons_from_dead_end: z.string(),
  confidence: z.enum(["high", "medium", "low"]),
});
export type Route = z.infer<typeof routeSchema>;

/** What the model, or the rules, made of a dead end. */
export type RouteDraft = { route: Route } | { problem: string };

const route = routeSchema.shape;

/** The fields of the route are null while it is being decided, and if the model gave none. */
export const recoverySchema = z.object({
  id: z.string(),
  status: z
    .enum(["deciding", "applied", "escalated", "closed"])
    .meta({ description: "`closed`: a person, or another backtrack, dealt with the dead end in some other way" }),
  step_id: z.string().meta({ description: "Where the dead end was met" }),
  trigger: z.enum(["failure", "agent"]),
  reason: z.string().meta({ description: "The last error, or the agent's words" }),
  failed_call: z.object({ tool: z.string(), args: jsonObject }).nullable(),
  source: sourceSchema,
  dead_end_detected: z.boolean(),
  dead_end_branch_id: z.string().nullable(),
  backtrack_target_step_id: route.backtrack_target_step_id,
  backtrack_target_description: z.string().nullable(),
  alternative_branch_id: route.alternative_branch_id,
  alternative_branch_rationale: route.alternative_branch_rationale,
  next_action: route.next_action.nullable(),
  lessons_from_dead_end: route.lessons_from_dead_end.nullable(),
  confidence: route.confidence.nullable(),
  require_human_approval: z.boolean(),
  review_rationale: z.string().nullable().meta({ description: "Why it went to a person" }),
  abandoned_step_ids: z.array(z.string()),
  alternative_step_ids: z.array(z.string()),
  outcome: z.enum(["succeeded", "failed"]).nullable().meta({ description: "How the alternative ended, once it has" }),
  patch_id: z.string().nullable(),
  escalation_id: z.string().nullable(),
  tries: z.array(modelTrySchema),
  created_at: time,
});
export type Recovery = z.infer<typeof recoverySchema>;

/** What deciding adds to a recovery. */
export type Decided = Pick<
  Recovery,
  | keyof Route
  | "dead_end_branch_id"
  | "backtrack_target_description"
  | "review_rationale"
  | "abandoned_step_ids"
  | "alternative_step_ids"
>;

export const forkSchema = z.object({
  step_id: z.string(),
  in_branch: z.string().nullable(),
  branches: z.array(z.object({ name: z.string(), state: z.enum(["live", "untried", "tried"]) })),
});
export type Fork = z.infer<typeof forkSchema>;
