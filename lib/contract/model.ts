import { z } from "zod";
import { time } from "../core/fields";

export const modelStatusSchema = z.object({
  model: z
    .object({
      name: z.string(),
      endpoint: z.string().meta({ description: "The origin of OPENAI_BASE_URL" }),
      has_key: z.boolean(),
      timeout_s: z.number(),
    })
    .nullable()
    .meta({ description: "Null if none is set" }),
  last_day: z
    .object({ tries: z.int(), valid: z.int(), last_at: time.nullable() })
    .meta({ description: "The model's tries for runs in the last 24 hours" }),
});
export type ModelStatus = z.infer<typeof modelStatusSchema>;

export const modelTestSchema = z.object({
  ok: z.boolean().meta({ description: "The model answered, with the JSON that was asked for" }),
  duration_ms: z.int(),
  problem: z.object({ code: z.string(), message: z.string() }).nullable(),
});
export type ModelTest = z.infer<typeof modelTestSchema>;
