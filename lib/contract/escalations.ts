import { z } from "zod";
import {
  actionSchema,
  escalationSchema,
  escalationStatusSchema,
  reasonSchema,
  urgencySchema,
} from "../core/escalation/escalation";
import { jsonValue, name, words } from "../core/fields";
import { queueName } from "../core/policy/routing";
import { anyOf, futureTime, pageQuery, remark } from "./common";
import { patchViewSchema } from "./patches";

export const escalationViewSchema = escalationSchema.extend({ run_id: z.string(), agent_name: z.string() });
export type EscalationView = z.infer<typeof escalationViewSchema>;

export const escalationsQuery = pageQuery.extend({
  status: anyOf(escalationStatusSchema),
  reason: anyOf(reasonSchema),
  urgency: anyOf(urgencySchema),
  run_id: name.optional(),
  tool: name.optional(),
  fingerprint: name.optional(),
  needs_reviewer: z.stringbool().optional(),
  queue: anyOf(queueName),
  claimed_by: name.optional().meta({ description: "A person's id, `me` or `nobody`" }),
  snoozed: z.stringbool().optional(),
  overdue: z.stringbool().optional(),
  order: z.enum(["urgency", "resolved"]).optional().meta({ description: "`resolved` lists those, the latest first" }),
  q: z.string().optional().meta({ description: "Searches the goal, the step, the arguments and the report" }),
});

export const resolveBody = z.object({
  action: actionSchema,
  digest: z.string().nullish(),
  note: z.string().nullish(),
  output: jsonValue.optional(),
  answer: jsonValue.optional(),
});

export const assignFields = z.object({
  user_id: name.nullish().meta({ description: "Who is to decide it. It then counts as their claim" }),
  queue: queueName.nullish().meta({ description: "The queue to move it to" }),
  note: remark.nullish().meta({ description: "Kept as a comment" }),
});

export const snoozeBody = z.object({ until: futureTime.nullable().meta({ description: "Null wakes it" }) });
export const commentBody = z.object({ text: words.pipe(remark) });

export const resolveAnswerSchema = z.object({ escalation: escalationViewSchema, patch: patchViewSchema.nullable() });
export type ResolveAnswer = z.infer<typeof resolveAnswerSchema>;
