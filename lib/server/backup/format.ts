import { z } from "zod";

/**
 * A backup is gzipped lines of JSON: the header; for each table, its name in a list and then its rows as objects; and
 * an empty list. Rows go from PostgreSQL's JSON to the file and back as text, so no number is rounded on the way.
 */
export const headerSchema = z.object({
  signalbox_backup: z.literal(1),
  created_at: z.string(),
  migrations: z.array(z.string()),
  /** The one that Signalbox generated. A secret that was given as a setting stays with whoever gave it. */
  secret: z.string().nullable(),
});
export type Header = z.infer<typeof headerSchema>;

export const END = "[]";
