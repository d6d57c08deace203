import { z } from "zod";
import { reasonSchema } from "../core/escalation/escalation";
import { time } from "../core/fields";

const count = z.int();
const ms = z.number().nullable().meta({ description: "Null if there is nothing to measure" });

/** The upper ends of the bands of `time_to_decide`, in seconds. One more band holds the rest. */
export const DECISION_BANDS_S = [60, 300, 900, 3600, 14_400, 86_400];

/** Every figure is a count, never a share, so that a client can tell "none of many" from "nothing to count". */
export const insightsSchema = z.object({
  from: time,
  to: time,
  period_s: z.int().meta({ description: "The length of each period of an `over_time`. The first starts at `from`" }),
  escalations: z
    .object({
      total: count,
      unresolved: count,
      over_time: z.array(count),
      by_reason: z.array(z.object({ reason: reasonSchema, count })),
      by_tool: z.array(z.object({ tool: z.string(), count })).meta({ description: "The 8 most frequent" }),
      by_cause: z
        .array(
          z.object({
            fingerprint: z.string(),
            reason: reasonSchema,
            tool: z.string().nullable(),
            example: z.string().meta({ description: "What blocked one of them" }),
            count,
          }),
        )
        .meta({ description: "The 8 most frequent" }),
    })
    .meta({ description: "Those opened in the range" }),
  time_to_decide: z
    .object({
      total: count,
      median_ms: ms,
      p90_ms: ms,
      bands: z.array(count).meta({ description: `Under ${DECISION_BANDS_S.join(", ")} seconds, and the rest` }),
    })
    .meta({ description: "From opening to resolution, for the escalations that a person resolved in the range" }),
  first_try: z
    .object({ valid: count, repaired: count, asked: count, failed: count })
    .meta({ description: "How the model's first round ended, for the sentences typed in the range" }),
  approval: z
    .object({ unchanged: count, refined: count, rejected: count })
    .meta({ description: "What a person made of the proposals drafted from the sentences typed in the range" }),
  backtracks: z
    .object({ succeeded: count, failed: count })
    .meta({ description: "The last outcome of each alternative that ended in the range" }),
  held_outputs: z
    .object({ accepted: count, retried: count, replaced: count, dropped: count, undecided: count })
    .meta({ description: "What people made of the outputs held in the range" }),
  model: z.object({
    over_time: z.array(z.number()).meta({ description: "Tokens, prompt and completion together" }),
    by_procedure: z.array(
      z.object({
        procedure: z.string().nullable().meta({ description: "Null for tries whose event does not say" }),
        tries: count,
        valid: count,
        uncounted: count.meta({ description: "Tries with no count of tokens" }),
        prompt_tokens: z.number(),
        completion_tokens: z.number(),
        total_ms: ms,
        median_ms: ms,
      }),
    ),
  }),
});
export type Insights = z.infer<typeof insightsSchema>;
