import { z } from "zod";
import { actorSchema } from "../core/actor";
import { actionSchema, urgencySchema } from "../core/escalation/escalation";
import { jsonValue, name, time, words } from "../core/fields";
import { pageOf } from "./common";
import { assignFields, escalationsQuery, escalationViewSchema, resolveBody, snoozeBody } from "./escalations";
import { patchViewSchema } from "./patches";

export const MOST_IN_BULK = 1000;

/** The unresolved escalations with one fingerprint. `GET /escalations?fingerprint=` lists them. */
export const incidentSchema = z.object({
  id: z.string().meta({ description: "The fingerprint" }),
  count: z.int().meta({ description: "Of the escalations that pass the filters, as are the other figures" }),
  runs: z.int(),
  claimed: z.int(),
  urgency: urgencySchema.meta({ description: "The highest" }),
  oldest_at: time,
  newest_at: time,
  due_at: time.nullable().meta({ description: "The nearest deadline" }),
  lead: escalationViewSchema.meta({ description: "The most urgent, and then the oldest" }),
});
export type Incident = z.infer<typeof incidentSchema>;

export const incidentsQuery = escalationsQuery.omit({ status: true, order: true });
export const incidentPageSchema = pageOf(incidentSchema).extend({
  total: z.object({ incidents: z.int(), escalations: z.int() }),
});
export type IncidentPage = z.infer<typeof incidentPageSchema>;

const seen = z.object({ id: name, digest: z.string().nullish() });
const items = z
  .array(seen)
  .min(1)
  .max(MOST_IN_BULK)
  .nullish()
  .meta({ description: "The escalations that the person saw. By default, the first 1,000 that are unresolved now" });
export type BulkItem = z.infer<typeof seen>;

export const incidentBody = z.object({ items });
export const resolveIncidentBody = resolveBody.omit({ digest: true }).extend({ items });
export const assignIncidentBody = assignFields.extend({ items });
export const snoozeIncidentBody = snoozeBody.extend({ items });
export const repeatPatchBody = z.object({
  patch_id: name.meta({ description: "An override that was proposed for an escalation with this cause" }),
  items,
});

const digested = z.object({ id: name, digest: z.string() });
export const approvePatchesBody = z.object({
  items: z.array(digested).min(1).max(MOST_IN_BULK),
  note: z.string().nullish(),
});
export const rejectPatchesBody = z.object({ items: z.array(seen).min(1).max(MOST_IN_BULK), note: words });

const misfitSchema = z.object({ id: z.string(), run_id: z.string().nullable(), code: z.string(), message: z.string() });
export type Misfit = z.infer<typeof misfitSchema>;

const leftOver = {
  failed: z.array(misfitSchema).meta({ description: "Those that it did not fit, each unchanged, with why" }),
  remaining: z.int().meta({ description: "With no `items`: how many were past the first 1,000" }),
};

export const bulkAnswerSchema = z.object({
  done: z.array(
    z.object({
      id: z.string(),
      run_id: z.string(),
      awaiting_review: z.string().nullable().meta({ description: "The patch, if the action needs a reviewer" }),
    }),
  ),
  ...leftOver,
});
export type BulkAnswer = z.infer<typeof bulkAnswerSchema>;

export const repeatedPatchesSchema = z.object({
  patches: z
    .array(patchViewSchema.omit({ impact_assessment: true, revised_plan: true }))
    .meta({ description: "One for each run, proposed. Approve them with `POST /patches/approve`" }),
  ...leftOver,
});
export type RepeatedPatches = z.infer<typeof repeatedPatchesSchema>;

/** One way in which a cause was resolved before. The fields that vary are those of the latest time. */
export const precedentSchema = z.object({
  escalation_id: z.string(),
  run_id: z.string(),
  action: z.enum([...actionSchema.options, "patched"]),
  by: actorSchema,
  at: time,
  note: z.string().nullable(),
  output: jsonValue.optional().meta({ description: "With `provide_output`" }),
  answer: jsonValue.optional().meta({ description: "With `answer`" }),
  patch: z
    .object({ id: z.string(), instruction: z.string().nullable(), summary: z.string().nullable() })
    .nullable()
    .meta({ description: "With `patched`. `POST /incidents/{id}/overrides` reuses it" }),
  times: z.int().meta({ description: "Among the last 200 resolutions of this cause" }),
  outcomes: z
    .object({ succeeded: z.int(), aborted: z.int(), unfinished: z.int() })
    .meta({ description: "What became of the runs, those times" }),
  reusable: z.boolean().meta({ description: "It fits this escalation's allowed actions" }),
});
export type Precedent = z.infer<typeof precedentSchema>;
