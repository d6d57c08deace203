import { z } from "zod";
import type { Urgency } from "../escalation/escalation";
import { time } from "../fields";

export const DEFAULT_QUEUE = "default";
export const queueName = z.string().regex(/^[a-z0-9][a-z0-9_-]{0,49}$/, "Use up to 50 of a-z, 0-9, - and _");

/** Approving is not among them: silence is never consent. */
export const deadlineActionSchema = z.enum(["raise", "reroute", "reject", "abort"]);
export type DeadlineAction = z.infer<typeof deadlineActionSchema>;

export const deadlineSchema = z.object({
  at: time,
  action: deadlineActionSchema,
  queue: z.string().nullable().meta({ description: "With `reroute`: where to" }),
});
export type Deadline = z.infer<typeof deadlineSchema>;

/** Where an escalation or a proposed patch waits, and for how long. */
export const routingSchema = z.object({
  queue: z.string(),
  deadline: deadlineSchema.nullable().meta({ description: "The next one" }),
  overdue: z.boolean().meta({ description: "A deadline has passed" }),
});
export type Routing = z.infer<typeof routingSchema>;

export type Route = Pick<Routing, "queue" | "deadline"> & { urgency: Urgency };

export const UNROUTED: Routing = { queue: DEFAULT_QUEUE, deadline: null, overdue: false };
