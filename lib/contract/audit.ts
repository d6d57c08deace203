import { z } from "zod";
import { auditEventSchema } from "../core/audit/event";
import { jsonValue, name } from "../core/fields";
import { riskSchema } from "../core/plan/tool";
import { anyOf, pageOf, pageQuery } from "./common";

const moment = z.union([z.iso.datetime({ offset: true }), z.iso.date()]);

export const auditFilters = z.object({
  run_id: name.optional().meta({ description: "A run's id, or `system`" }),
  actor: name.optional().meta({ description: "An id or a name" }),
  type: anyOf(name).meta({ description: "Event types, with commas between them; `patch.*` is every type of patch" }),
  risk: anyOf(riskSchema),
  tool: name.optional(),
  label: z.string().optional().meta({ description: "`key=value`" }),
  patch_id: name.optional(),
  escalation_id: name.optional(),
  from: moment.optional(),
  to: moment.optional().meta({ description: "Inclusive; a date means the end of that day, in UTC" }),
  q: z.string().optional().meta({ description: "Searches goals, arguments, notes and all other content" }),
});
export type AuditFilters = z.infer<typeof auditFilters>;

export const auditQuery = pageQuery.extend({
  ...auditFilters.shape,
  order: z.enum(["asc", "desc"]).default("asc"),
  content: z.stringbool().default(false).meta({ description: "Adds `contents` and `goals`" }),
});

export const auditPageSchema = pageOf(auditEventSchema).extend({
  contents: z.record(z.string(), jsonValue).optional().meta({ description: "Blobs by hash, up to 64 KiB each" }),
  goals: z.record(z.string(), z.string()).optional().meta({ description: "The goals of the runs, by id" }),
});
export type AuditPage = z.infer<typeof auditPageSchema>;

export const blobViewSchema = z.object({ hash: z.string(), content: jsonValue });
export type BlobView = z.infer<typeof blobViewSchema>;

export const exportQuery = auditFilters.extend({
  format: z.enum(["jsonl", "csv"]).default("jsonl"),
  content: z.stringbool().default(true),
});

export const verifyQuery = auditFilters.pick({ run_id: true });
export const verificationSchema = z.object({
  ok: z.boolean(),
  events: z.int(),
  streams: z.int(),
  blobs: z.int(),
  first_fault: z.object({ stream: z.string().nullable(), seq: z.int().nullable(), message: z.string() }).nullable(),
});
export type Verification = z.infer<typeof verificationSchema>;
