import { z } from "zod";
import { checkSettingsSchema, DEFAULT_CHECK_SETTINGS } from "./check/failure-mode";
import { NO_RULES, rulesSchema } from "./policy/rules";

export const policySchema = z.object({
  version: z.int().meta({ description: "0 until an admin first changes the policy" }),
  two_person_rule: z.boolean(),
  checks: checkSettingsSchema,
  ...rulesSchema.shape,
});
export type Policy = z.infer<typeof policySchema>;

export const DEFAULT_POLICY: Policy = {
  version: 0,
  two_person_rule: true,
  checks: DEFAULT_CHECK_SETTINGS,
  ...NO_RULES,
};
