import { z } from "zod";
import { jsonValue, name } from "../core/fields";

export const revealBody = z
  .strictObject({ step_id: name, escalation_id: name, patch_id: name })
  .partial()
  .refine((body) => Object.keys(body).length === 1, "Name one of step_id, escalation_id and patch_id");
export type RevealBody = z.infer<typeof revealBody>;

export const revealedSchema = z.object({
  secrets: z.array(
    z.object({
      path: z.string().meta({ description: "A JSON Pointer into the step, the escalation or the patch" }),
      value: jsonValue,
    }),
  ),
});
export type Revealed = z.infer<typeof revealedSchema>;
