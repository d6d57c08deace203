import { z } from "zod";
import { faultSchema } from "./refusal";

export const sourceSchema = z.enum(["model", "rules", "person"]);
export type Source = z.infer<typeof sourceSchema>;

export const modelTrySchema = z.object({
  number: z.int().meta({ description: "From 1, within one round" }),
  model: z.string(),
  prompt: z.string().meta({ description: "The name of the prompt's file" }),
  prompt_hash: z.string(),
  reply: z.string().nullable().meta({ description: "As it came; null if none came" }),
  errors: z.array(faultSchema).meta({ description: "Empty if the reply passed" }),
  input_tokens: z.int().nullable(),
  output_tokens: z.int().nullable(),
  duration_ms: z.int(),
});
export type ModelTry = z.infer<typeof modelTrySchema>;

/** A try as the audit log keeps it, with the messages that were sent. */
export interface RecordedTry extends ModelTry {
  input: { role: "system" | "user" | "assistant"; content: string }[];
}
