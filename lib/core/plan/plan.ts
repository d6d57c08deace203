import { z } from "zod";
import { name, withoutNulls, words } from "../fields";
import { isJsonObject } from "../json";
import { stepInputSchema } from "./step";
import { riskSchema, toolInputSchema } from "./tool";

export const labelsSchema = z
  .unknown()
  .refine(
    (labels) => isJsonObject(labels) && Object.values(labels).every((value) => typeof value === "string"),
    "Expected an object of strings",
  )
  .meta({ type: "object", additionalProperties: { type: "string" } }) as unknown as z.ZodType<Record<string, string>>;

/** A run as an agent submits it. */
export const planSchema = z.preprocess(
  (plan) => withCatalog(withoutNulls(plan)),
  z.strictObject({
    goal: words,
    risk_level: riskSchema.default("low"),
    constraints: z.array(z.string()).default(() => []),
    labels: labelsSchema.default(() => ({})),
    tools: z.array(toolInputSchema).default(() => []),
    steps: z.array(stepInputSchema).default(() => []),
    open: z.boolean().default(false),
    max_backtracks: z.int().min(0).max(100).default(3),
    parent_run_id: name.optional(),
    external_id: name.optional(),
  }),
);
export type Plan = z.infer<typeof planSchema>;

/** A plan with no catalog gets the tools that its steps name, each with the defaults. */
function withCatalog(plan: unknown): unknown {
  if (!isJsonObject(plan) || plan.tools !== undefined || !Array.isArray(plan.steps)) return plan;
  const names = new Set(plan.steps.map((step) => isJsonObject(step) && step.tool));
  return { ...plan, tools: [...names].filter((tool) => name.safeParse(tool).success).map((tool) => ({ name: tool })) };
}
