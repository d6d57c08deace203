import { z } from "zod";
import { actorSchema } from "../actor";
import { jsonLine } from "../text";
import { auditEventSchema } from "./event";

export const EXPORT_FORMAT = "signalbox-audit/1";

/** Strict, or a field that the hash does not cover could be slipped into a line that verifies. */
export const eventLineSchema = auditEventSchema.extend({ actor: actorSchema.strict() }).strict();

const path = z.array(z.string().regex(/^[\da-f]{64}$/));

export const otherLineSchema = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("header"),
    format: z.string(),
    exported_at: z.string(),
    filters: z.record(z.string(), z.unknown()),
    content: z.boolean(),
    order: z.enum(["log", "stream"]).optional(),
    checkpoint: z.string().nullish(),
  }),
  z.object({ kind: z.literal("proof"), index: z.int(), path }),
  z.object({ kind: z.literal("consistency"), size: z.int(), path }),
  z.object({ kind: z.literal("lost"), stream: z.string(), event_seq: z.int(), replaced: z.boolean() }),
  z.object({ kind: z.literal("blob"), stream: z.string(), hash: z.string(), salt: z.string(), content: z.string() }),
  z.object({ kind: z.literal("end"), events: z.int(), blobs: z.int() }),
]);

export const exportLineSchema = z.union([eventLineSchema, otherLineSchema]);
export type ExportLine = z.infer<typeof exportLineSchema>;
export type Header = Extract<ExportLine, { kind: "header" }>;

export function toLine(line: ExportLine): string {
  return jsonLine(JSON.stringify(line));
}
