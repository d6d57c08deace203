import { z } from "zod";
import { reasonSchema, urgencySchema } from "../escalation/escalation";
import { name, withoutNulls } from "../fields";
import { effectSchema } from "../plan/tool";
import { deadlineActionSchema, queueName } from "./routing";

const YEAR_S = 366 * 86_400;

/** A misspelt field would silently widen or narrow a rule, so it is refused. */
function rule<Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<z.output<z.ZodObject<Shape>>> {
  return z.preprocess((value) => withoutNulls(value), z.strictObject(shape));
}

function oneOf<Value>(value: z.ZodType<Value>): z.ZodOptional<z.ZodArray<z.ZodType<Value>>> {
  return z.array(value).min(1, "List at least one, or leave the field out").max(200).optional();
}

const namePattern = name.meta({ description: "A name, in which `*` stands for any characters" });
export const conditionSchema = z.string().trim().min(1).max(2000).meta({ description: "CEL, such as `amount > 500`" });

/** A rule applies where all of its fields match. A field that is left out matches everything. */
const scope = {
  tools: oneOf(namePattern),
  effects: oneOf(effectSchema),
  agents: oneOf(namePattern),
  labels: z.record(name, z.string()).optional().meta({ description: "The run has every one of these" }),
};
export type Scope = z.output<z.ZodObject<typeof scope>>;

export const approvalRuleSchema = rule({
  name,
  ...scope,
  condition: conditionSchema.optional(),
  approver: z
    .enum(["operator", "reviewer"])
    .default("operator")
    .meta({ description: "The least role. A call that moves money or deletes always needs a reviewer" }),
  people: oneOf(z.email().toLowerCase()).meta({ description: "Only these may approve" }),
});
export type ApprovalRule = z.infer<typeof approvalRuleSchema>;

export const toolEffectSchema = rule({
  tool: namePattern,
  effect: effectSchema,
  idempotent: z.boolean().optional().meta({ description: "True for `read` by default, and otherwise false" }),
});
export type ToolEffect = z.infer<typeof toolEffectSchema>;

export const queueSchema = rule({ name: queueName, description: z.string().max(500).optional() });

export const routingRuleSchema = rule({
  queue: queueName,
  ...scope,
  kind: z.enum(["escalation", "patch"]).optional(),
  reasons: oneOf(reasonSchema),
  urgencies: oneOf(urgencySchema),
  needs_reviewer: z.boolean().optional(),
});
export type RoutingRule = z.infer<typeof routingRuleSchema>;

export const deadlineRuleSchema = rule({
  after_s: z.number().positive().max(YEAR_S),
  action: deadlineActionSchema,
  queue: queueName.optional().meta({ description: "With `reroute`: where to" }),
});
export type DeadlineRule = z.infer<typeof deadlineRuleSchema>;

const privacySchema = z.strictObject({
  masked_fields: z
    .array(namePattern.regex(/[^*\s_-]/, "Name a field. This would mask every value"))
    .max(200)
    .default(() => [])
    .meta({ description: "Masked like secrets, at any depth. Case, spaces, `_` and `-` are ignored" }),
  retention_days: z
    .int()
    .min(1)
    .max(36_500)
    .nullable()
    .default(null)
    .meta({ description: "A run's content is erased this long after it ends. Null keeps it" }),
});

export const rulesSchema = z.object({
  approval_rules: z.array(approvalRuleSchema).max(200).meta({ description: "Every rule that matches a call applies" }),
  tool_effects: z
    .array(toolEffectSchema)
    .max(1000)
    .meta({ description: "The first that matches replaces what an agent declares" }),
  queues: z.array(queueSchema).max(100).meta({ description: "Beside `default`, which always exists" }),
  routing_rules: z.array(routingRuleSchema).max(200).meta({ description: "The first that matches names the queue" }),
  deadlines: z.partialRecord(urgencySchema, deadlineRuleSchema),
  privacy: privacySchema,
});
export type Rules = z.infer<typeof rulesSchema>;

export const NO_RULES: Rules = {
  approval_rules: [],
  tool_effects: [],
  queues: [],
  routing_rules: [],
  deadlines: {},
  privacy: { masked_fields: [], retention_days: null },
};
