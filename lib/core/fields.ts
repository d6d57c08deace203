import { z } from "zod";
import { isJsonObject, type Json, type JsonObject } from "./json";

// Values pass by reference: zod's own records would copy them, and drop a key named `__proto__`.
export const jsonValue = z.unknown().meta({ description: "Any JSON value" }) as z.ZodType<Json, Json>;
export const jsonObject = z
  .unknown()
  .refine(isJsonObject, "Expected an object")
  .meta({ type: "object" }) as unknown as z.ZodType<JsonObject, JsonObject>;

/** An id or a name. These stand in audit events and indexed columns, so they are short and well formed. */
export const name = z
  .string()
  .min(1)
  .max(500)
  .refine((text) => text.isWellFormed() && !/\p{Cc}/u.test(text), "Must hold no control character or half surrogate");

export const words = z.string().refine((text) => text.trim() !== "", "Must not be blank");
export const time = z.string().meta({ format: "date-time" });

/** Many clients write an unset field as null. This drops those, and the `ignored` keys, before an object is checked. */
export function withoutNulls(value: unknown, ignored: readonly string[] = []): unknown {
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(Object.entries(value).filter(([key, item]) => item !== null && !ignored.includes(key)));
}
