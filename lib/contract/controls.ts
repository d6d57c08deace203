import { z } from "zod";
import { name, words } from "../core/fields";
import { conditionSchema } from "../core/policy/rules";
import { standingApprovalSchema } from "../core/policy/standing-approval";
import { futureTime, pageQuery, remark } from "./common";

export const inForceQuery = pageQuery.extend({
  active: z.stringbool().optional().meta({ description: "Only those in force, or only those that have ended" }),
});

export const stopBody = z.strictObject({
  tool: name.nullish().meta({ description: "Leave it out to hold every run" }),
  reason: words.max(2000),
});

export const standingApprovalBody = z
  .strictObject({
    tool: name,
    condition: conditionSchema.nullish(),
    agent: name.nullish(),
    run_id: name.nullish(),
    until: futureTime.nullish(),
    note: remark.nullish(),
  })
  .refine((body) => body.run_id || body.until, { path: ["until"], message: "Give a time, a `run_id`, or both" });

export const standingApprovalViewSchema = standingApprovalSchema.extend({
  active: z.boolean().meta({ description: "Not revoked or past its time, its run not ended, its giver a reviewer" }),
  uses: z.int(),
});
export type StandingApprovalView = z.infer<typeof standingApprovalViewSchema>;

export const grantedApprovalSchema = standingApprovalViewSchema.extend({
  released: z.array(z.string()).meta({ description: "The escalations of waiting calls that it covers, now resolved" }),
});
export type GrantedApproval = z.infer<typeof grantedApprovalSchema>;
