import { z } from "zod";
import { actorSchema } from "../core/actor";
import { auditEventSchema } from "../core/audit/event";
import { jsonObject, jsonValue, name, time } from "../core/fields";
import { effectSchema, riskSchema } from "../core/plan/tool";
import { anyOf, pageOf, pageQuery } from "./common";
import { runSummarySchema } from "./runs";

const moment = z.union([z.iso.datetime({ offset: true }), z.iso.date()]);
export const sequenceNumber = z.coerce.number().pipe(z.int32().min(1));

export const timeRange = z.object({
  from: moment.optional(),
  to: moment.optional().meta({ description: "Inclusive; a date means the end of that day, in UTC" }),
});

export const auditFilters = z.object({
  run_id: name.optional().meta({ description: "A run's id, or `system`" }),
  actor: name.optional().meta({ description: "An id or a name" }),
  actor_type: actorSchema.shape.type.optional(),
  type: anyOf(name).meta({ description: "Event types, with commas between them; `patch.*` is every type of patch" }),
  risk: anyOf(riskSchema),
  tool: name.optional(),
  label: z.string().optional().meta({ description: "`key=value`" }),
  patch_id: name.optional(),
  escalation_id: name.optional(),
  story: name.optional().meta({ description: "A patch's or an escalation's id: its events, and those linked to it" }),
  fingerprint: name.optional().meta({ description: "The events of the escalations with this cause" }),
  where: anyOf(name.regex(/^\w+=/, "Expected `field=value`")).meta({
    description: "`field=value` pairs, with commas between them, all of which `data` must have",
  }),
  ...timeRange.shape,
  from_seq: sequenceNumber.optional(),
  to_seq: sequenceNumber.optional().meta({ description: "Inclusive" }),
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
  since: z.coerce
    .number()
    .pipe(z.int().min(0))
    .optional()
    .meta({ description: "The size of an earlier checkpoint, to which a filtered export is to be linked" }),
});

export const verifyQuery = auditFilters.pick({ run_id: true }).extend({
  checkpoint: z
    .string()
    .max(10_000)
    .optional()
    .meta({ description: "An earlier one, from which the log must have grown" }),
});
export const verificationSchema = z.object({
  ok: z.boolean(),
  events: z.int(),
  streams: z.int(),
  blobs: z.int(),
  unsealed: z.int().meta({ description: "Events that the checkpoint does not cover yet" }),
  checkpoint: z.string().nullable(),
  first_fault: z.object({ stream: z.string().nullable(), seq: z.int().nullable(), message: z.string() }).nullable(),
});
export type Verification = z.infer<typeof verificationSchema>;

export const logStatusSchema = z.object({
  sealed: z.int().meta({ description: "Events that the newest checkpoint covers" }),
  unsealed: z.int(),
  problem: z.string().nullable().meta({ description: "Why the log's tree cannot be trusted" }),
});
export type LogStatus = z.infer<typeof logStatusSchema>;

const evidenceCallSchema = z.object({
  seq: z.int().meta({ description: "Of the event that holds its arguments" }),
  step_id: z.string(),
  tool: z.string(),
  effect: effectSchema.meta({ description: "As it stood when the call was handed out" }),
  args: jsonObject.meta({ description: "With secrets masked" }),
  at: time.nullable().meta({ description: "Null for a call of an imported trace" }),
  outcome: z.enum(["succeeded", "failed", "unknown"]),
  error: z.string().nullable(),
  effects: z.array(z.string()).meta({ description: "What the agent says that it changed" }),
  approval_seq: z.int().nullable().meta({ description: "The decision that let this call through its gate" }),
  patch_seq: z.int().nullable().meta({ description: "The approval of the last patch that named its step" }),
});
export type EvidenceCall = z.infer<typeof evidenceCallSchema>;

export const runEvidenceSchema = z.object({
  made_at: time,
  run: runSummarySchema,
  asked: z.object({ goal: z.string(), constraints: z.array(z.string()) }).meta({ description: "Before any patch" }),
  decisions: z
    .array(z.object({ event: auditEventSchema, content: jsonObject }))
    .meta({ description: "What people did, and what was decided without them. `content` holds only their words" }),
  calls: z.array(evidenceCallSchema).meta({ description: "Every attempt at a tool that does more than read" }),
  head: z.object({ seq: z.int(), hash: z.string() }).meta({ description: "The last event that this covers" }),
  verification: verificationSchema,
});
export type RunEvidence = z.infer<typeof runEvidenceSchema>;
