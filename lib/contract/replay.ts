import { z } from "zod";
import { sequenceNumber } from "./audit";
import { runViewSchema } from "./runs";

export const positionQuery = z.object({
  seq: sequenceNumber.optional().meta({ description: "The last event to apply; by default, the newest" }),
});

export const frameQuery = positionQuery.extend({
  outputs: z.stringbool().default(true).meta({ description: "If false, every `output` is null" }),
});

export const frameSchema = z.object({ seq: z.int(), run: runViewSchema });
export type Frame = z.infer<typeof frameSchema>;

/** The events at which a run met trouble or changed course. */
export const MOMENT_TYPES = [
  "escalation.opened",
  "dead_end.met",
  "escalation.resolved",
  "patch.applied",
  "patch.rejected",
  "step.preapproved",
  "run.paused",
  "run.resumed",
  "run.aborted",
] as const;

export const timelineSchema = z.object({
  goal: z.string(),
  last_seq: z.int(),
  moments: z
    .array(z.object({ seq: z.int(), type: z.enum(MOMENT_TYPES) }))
    .meta({ description: "The events at which the run met trouble or changed course" }),
});
export type Timeline = z.infer<typeof timelineSchema>;
