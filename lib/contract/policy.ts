import { z } from "zod";
import { actorSchema } from "../core/actor";
import { gateSchema } from "../core/escalation/escalation";
import { jsonObject, time, withoutNulls } from "../core/fields";
import { policySchema } from "../core/policy";
import { rulesSchema } from "../core/policy/rules";

/** What is left out stays as it is. A policy that was read can be sent back, so its `version` is ignored. */
export const policyBody = z.preprocess(
  (body) => withoutNulls(body, ["version"]),
  policySchema
    .omit({ version: true })
    .extend({ if_version: z.int().meta({ description: "409 unless this is still the version in force" }) })
    .partial()
    .strict(),
);

export const policyVersionSchema = policySchema.extend({ at: time, by: actorSchema.nullable() });
export type PolicyVersion = z.infer<typeof policyVersionSchema>;

/** What is left out is taken from the policy in force. */
export const trialBody = rulesSchema
  .pick({ approval_rules: true, tool_effects: true })
  .partial()
  .extend({ runs: z.int().min(1).max(1000).default(200).meta({ description: "How many of the newest runs to try" }) });

export const trialSchema = z.object({
  runs: z.int(),
  calls: z.int().meta({ description: "The calls that those runs made, or asked approval for. Retries count once" }),
  stopped: z.int().meta({ description: "How many of them the draft's rules would have held for approval" }),
  newly_stopped: z.int().meta({ description: "Of those, how many the rules in force let through" }),
  no_longer_stopped: z.int().meta({ description: "How many the rules in force hold, and the draft's do not" }),
  complete: z.boolean().meta({ description: "False if it ended early, at 20,000 calls" }),
  rules: z.array(z.object({ name: z.string(), stopped: z.int(), not_evaluated: z.int() })),
  examples: z
    .array(
      z.object({
        run_id: z.string(),
        goal: z.string(),
        step_id: z.string(),
        tool: z.string(),
        args: jsonObject,
        change: z.enum(["newly_stopped", "no_longer_stopped", "still_stopped"]),
        rules: gateSchema.shape.rules,
      }),
    )
    .meta({ description: "Up to 20 of each kind of change" }),
});
export type Trial = z.infer<typeof trialSchema>;
