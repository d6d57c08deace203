import { z } from "zod";
import { jsonObject, name, withoutNulls } from "../fields";
import { isJsonObject, type JsonObject } from "../json";

export const effectSchema = z.enum(["read", "write", "financial", "delete"]);
export type Effect = z.infer<typeof effectSchema>;

export const toolSchema = z.object({
  name,
  description: z.string().optional(),
  effect: effectSchema,
  idempotent: z.boolean(),
  input_schema: jsonObject.optional(),
  output_schema: jsonObject.optional(),
  success_criteria: z.string().optional(),
  compensate_with: name.optional(),
  requires_approval: z.boolean().optional().meta({ description: "Every call of this tool needs a person's approval" }),
});
export type Tool = z.infer<typeof toolSchema>;

/** A tool as an agent sends it: in Signalbox's shape, OpenAI's (Chat Completions or Responses), or MCP's. */
export const toolInputSchema = z
  .preprocess(fromForeignShape, toolSchema.partial({ effect: true, idempotent: true }))
  .transform(({ effect = "write", idempotent = effect === "read", ...rest }): Tool => ({
    ...rest,
    effect,
    idempotent,
  }));

function fromForeignShape(value: unknown): unknown {
  if (!isJsonObject(value)) return value;
  const tool = isJsonObject(value.function) ? { ...value, ...value.function } : value;
  const hints = isJsonObject(tool.annotations) ? tool.annotations : undefined;
  return withoutNulls({
    ...tool,
    input_schema: tool.input_schema ?? tool.inputSchema ?? tool.parameters,
    output_schema: tool.output_schema ?? tool.outputSchema,
    effect: tool.effect ?? (hints && effectFromHints(hints)),
    idempotent: tool.idempotent ?? (hints?.idempotentHint === true || undefined),
  });
}

// In MCP, a tool that is not read-only is destructive unless it says otherwise.
function effectFromHints(hints: JsonObject): Effect {
  if (hints.readOnlyHint === true) return "read";
  return hints.destructiveHint === false ? "write" : "delete";
}

export const riskSchema = z.enum(["low", "medium", "high"]);
export type Risk = z.infer<typeof riskSchema>;

const RISK_OF_EFFECT: Record<Effect, Risk> = { read: "low", write: "medium", financial: "high", delete: "high" };

export function riskOfEffect(effect: Effect): Risk {
  return RISK_OF_EFFECT[effect];
}

export function riskRank(risk: Risk): number {
  return riskSchema.options.indexOf(risk);
}
