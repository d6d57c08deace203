import { z } from "zod";
import { actorSchema, personRoleSchema } from "../core/actor";
import { name, time } from "../core/fields";

export const colleagueSchema = z.object({ id: z.string(), name: z.string(), role: personRoleSchema });
export type Colleague = z.infer<typeof colleagueSchema>;

export const queueViewSchema = z.object({
  name: z.string(),
  description: z.string().nullable(),
  escalations: z.int().meta({ description: "Unresolved" }),
  patches: z.int().meta({ description: "Proposed" }),
});
export type QueueView = z.infer<typeof queueViewSchema>;

/** Saving under a name that one has used on that page replaces the view. */
export const savedViewBody = z.object({
  name: name.max(80),
  page: z.enum(["queue", "review", "runs", "history"]).default("queue"),
  query: z
    .string()
    .max(2000)
    .regex(/^[!-~]*$/, "Expected a percent-encoded query string")
    .meta({ description: "The page's query string, without the `?`" }),
  shared: z.boolean().default(false).meta({ description: "Everyone sees it" }),
});
export const savedViewSchema = savedViewBody.extend({ id: z.string(), owner: actorSchema, created_at: time });
export type SavedView = z.infer<typeof savedViewSchema>;
