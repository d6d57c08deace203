import { z } from "zod";
import { actorSchema, type Actor } from "../actor";
import { jsonObject, time } from "../fields";

export const SYSTEM_STREAM = "system";

/** The event that accounts for the missing blobs of the events before it in its stream. */
export const ERASURE = "run.erased";

export const auditEventSchema = z.object({
  stream: z.string().meta({ description: "A run's id, or `system`" }),
  seq: z.int(),
  at: time,
  actor: actorSchema,
  type: z.string(),
  data: jsonObject.meta({ description: "Ids, names, enums, counts, times and hashes. `content_hash` names a blob" }),
  prev_hash: z.string().nullable(),
  hash: z.string(),
});
export type AuditEvent = z.infer<typeof auditEventSchema>;

/** An event before it is chained. `content` holds its free text and values, and becomes a blob. */
export interface NewEvent {
  at: string;
  actor: Actor;
  type: string;
  data: object;
  content?: object;
}
