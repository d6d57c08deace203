import { z } from "zod";
import { jsonValue, name, withoutNulls, words } from "../fields";
import { isJsonObject } from "../json";
import { stepSchema, withoutState } from "../plan/step";

export const overrideTypeSchema = z.enum(["STEP_REJECTION", "GOAL_MODIFICATION", "REDIRECTION", "CONSTRAINT_CHANGE"]);
export type OverrideType = z.infer<typeof overrideTypeSchema>;

const common = {
  reason: z.string().optional(),
  rollback: z.boolean().optional().meta({ description: "Lets the operation touch a completed step" }),
};
const onStep = { ...common, target_step_id: name };
const onRun = { ...common, target_step_id: name.optional() };
const wholeStep = z.preprocess(withoutState, stepSchema.strict());

export const operationSchema = z.discriminatedUnion("operation", [
  z.object({ operation: z.literal("RETAIN"), ...onStep }),
  z.object({ operation: z.literal("MODIFY"), ...onStep, new_step_definition: wholeStep }),
  z.object({ operation: z.literal("DELETE"), ...onStep }),
  z.object({ operation: z.literal("INSERT"), ...onRun, new_step_definition: wholeStep }),
  z.object({
    operation: z.literal("REORDER"),
    ...onStep,
    new_step_definition: z.object({ depends_on: z.array(name) }),
  }),
  z.object({ operation: z.literal("RETRY"), ...onStep }),
  z.object({ operation: z.literal("SKIP"), ...onStep }),
  z.object({ operation: z.literal("ACCEPT"), ...onStep }),
  z.object({ operation: z.literal("SET_OUTPUT"), ...onStep, output: jsonValue }),
  z.object({ operation: z.literal("SWITCH_BRANCH"), ...onStep, branch: name }),
  z.object({ operation: z.literal("SET_GOAL"), ...onRun, goal: words }),
  z.object({ operation: z.literal("SET_CONSTRAINTS"), ...onRun, constraints: z.array(z.string()) }),
  z.object({ operation: z.literal("GUIDE"), ...onRun, text: words }),
]);
export type Operation = z.infer<typeof operationSchema>;

export const operationsInputSchema = z.array(z.preprocess(withDefaults, operationSchema));

/** Null means unset, except as an output; a definition with no id takes the target's. */
function withDefaults(value: unknown): unknown {
  if (!isJsonObject(value)) return value;
  const { output, new_step_definition: definition, target_step_id: id } = value;
  return {
    ...(withoutNulls(value) as object),
    ...(output !== undefined && { output }),
    ...(isJsonObject(definition) && { new_step_definition: { ...definition, id: definition.id ?? id } }),
  };
}
