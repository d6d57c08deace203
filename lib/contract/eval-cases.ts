import { z } from "zod";
import { jsonObject, name, words } from "../core/fields";
import { operationsInputSchema, overrideTypeSchema } from "../core/patch/operation";

const common = {
  id: name,
  kind: name,
  plan: jsonObject.meta({ description: "The run as it was, in the form that `signalbox/procedures` takes" }),
};

export const patchCaseSchema = z.strictObject({
  procedure: z.literal("patch"),
  ...common,
  type: overrideTypeSchema,
  instruction: words,
  step_id: name.optional(),
  notes: z.string().optional(),
  clarifications: z.array(z.object({ question: z.string().nullable(), answer: words })).optional(),
  expect: z.union([
    z.strictObject({ operations: operationsInputSchema }),
    z.strictObject({ rejected: operationsInputSchema }),
  ]),
});

export const checkCaseSchema = z.strictObject({
  procedure: z.literal("check"),
  ...common,
  step_id: name,
  expect: z.enum(["sound", "faulty"]),
});

export const exportedCaseSchema = z.discriminatedUnion("procedure", [patchCaseSchema, checkCaseSchema]);
export type ExportedCase = z.infer<typeof exportedCaseSchema>;
