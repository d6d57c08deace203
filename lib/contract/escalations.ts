import { z } from "zod";
import {
  actionSchema,
  escalationSchema,
  escalationStatusSchema,
  reasonSchema,
  urgencySchema,
} from "../core/escalation/escalation";
import { jsonValue, name } from "../core/fields";
import { anyOf, pageQuery } from "./common";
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
  q: z.string().optional().meta({ description: "Searches the goal, the step, the arguments and the report" }),
});

export const resolveBody = z.object({
  action: actionSchema,
  digest: z.string().nullish(),
  note: z.string().nullish(),
  output: jsonValue.optional(),
  answer: jsonValue.optional(),
});

export const resolveAnswerSchema = z.object({ escalation: escalationViewSchema, patch: patchViewSchema.nullable() });
export type ResolveAnswer = z.infer<typeof resolveAnswerSchema>;
