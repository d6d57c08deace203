import { z } from "zod";
import { actorSchema } from "../actor";
import { time } from "../fields";

export const standingApprovalSchema = z.object({
  id: z.string(),
  tool: z.string(),
  condition: z.string().nullable().meta({ description: "CEL: the limits on the arguments" }),
  agent: z.string().nullable().meta({ description: "The name of the one agent whose calls it covers" }),
  run_id: z.string().nullable(),
  until: time.nullable(),
  note: z.string().nullable(),
  granted_by: actorSchema,
  granted_at: time,
  revoked_by: actorSchema.nullable(),
  revoked_at: time.nullable(),
});
export type StandingApproval = z.infer<typeof standingApprovalSchema>;
