import { z } from "zod";
import { faultSchema } from "../core/refusal";

export const problemSchema = z.object({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  detail: z.string(),
  code: z.string(),
  errors: z.array(faultSchema),
});
export type Problem = z.infer<typeof problemSchema>;

export const pageQuery = z.object({
  limit: z.coerce.number().int().min(1).max(1000).default(50),
  cursor: z.string().optional(),
});

export interface Page<Item> {
  data: Item[];
  next_cursor: string | null;
}

export function pageOf<Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{ data: z.ZodArray<Item>; next_cursor: z.ZodNullable<z.ZodString> }> {
  return z.object({ data: z.array(item), next_cursor: z.string().nullable() });
}

/** A filter that takes one value, or several with commas between them. */
export function anyOf<Value extends string>(values: z.ZodType<Value, Value>): z.ZodType<Value[] | undefined> {
  return z
    .string()
    .transform((text) => text.split(",") as Value[])
    .pipe(z.array(values))
    .optional()
    .meta({ description: "One value, or several with commas between them" });
}

export const waitSeconds = z.number().min(0).max(50);
export const waitQuery = z.object({ wait_s: z.coerce.number().min(0).max(50).default(0) });
export const noteBody = z.object({ note: z.string().nullish() });

export const remark = z.string().max(10_000);

export const futureTime = z.iso
  .datetime({ offset: true })
  .refine((text) => Date.parse(text) > Date.now(), "Must be in the future")
  .refine((text) => !(new Date(text).getUTCFullYear() > 9999), "Must be before the year 10000")
  .transform((text) => new Date(text).toISOString());
