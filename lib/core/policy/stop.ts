import { z } from "zod";
import { actorSchema } from "../actor";
import { time } from "../fields";

export const stopSchema = z.object({
  id: z.string(),
  tool: z.string().nullable().meta({ description: "Null if it holds every call of every run" }),
  reason: z.string(),
  placed_by: actorSchema,
  placed_at: time,
  lifted_by: actorSchema.nullable(),
  lifted_at: time.nullable(),
});
export type Stop = z.infer<typeof stopSchema>;

/** The tool of each stop that is in force. */
export type Stopped = readonly Stop["tool"][];

export function isStopped({ stopped = [] }: { stopped?: Stopped }, { tool }: { tool?: string }): boolean {
  return stopped.some((held) => held === null || held === tool);
}
