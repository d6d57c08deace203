import { z } from "zod";
import { stringifyJson, type Json } from "../../core/json";
import { operationSchema } from "../../core/patch/operation";

function orNull<T extends z.ZodType>(schema: T): z.ZodDefault<z.ZodNullable<T>> {
  return schema.nullable().default(null);
}

function listOf<T extends z.ZodType>(item: T): z.ZodType<z.output<T>[]> {
  return z.preprocess((items) => items ?? [], z.array(item));
}

/** A strict schema cannot hold an arbitrary object, so JSON is asked for as text. It is taken as a value too. */
const jsonText = z.preprocess(
  (value) => (typeof value === "string" ? value : value === undefined || value === null ? null : stringifyJson(value)),
  z.string().nullable(),
);

const changesSchema = z.object({
  id: orNull(z.string()),
  title: orNull(z.string()),
  tool: orNull(z.string()),
  arg: orNull(z.string()),
  value: orNull(z.custom<Json>()),
  args: jsonText,
  remove_args: orNull(z.array(z.string())),
  depends_on: orNull(z.array(z.string())),
  requires_approval: orNull(z.boolean()),
  max_attempts: orNull(z.int()),
  branch: orNull(z.string()),
});
/** The fields of a step that change. Null leaves a field as it is. */
export type StepChanges = z.infer<typeof changesSchema>;

/** Held to the schema, a model that sets out to write REMOVE or INCREASE would end on REORDER or INSERT. */
const ASKED_NAMES = new Map<unknown, string>([
  ["AGAIN", "RETRY"],
  ["NEW_STEP", "INSERT"],
  ["WAIT_FOR", "REORDER"],
]);

const replyOperationSchema = z.object({
  operation: z.preprocess(
    (name) => ASKED_NAMES.get(name) ?? name,
    z.enum(operationSchema.options.map((option) => option.shape.operation.value)),
  ),
  target_step_id: orNull(z.string()),
  new_step_definition: orNull(changesSchema),
  output: jsonText,
  branch: orNull(z.string()),
  goal: orNull(z.string()),
  constraints: orNull(z.array(z.string())),
  add: listOf(z.string()),
  drop: listOf(z.string()),
  text: orNull(z.string()),
  reason: orNull(z.string()),
  rollback: orNull(z.boolean()),
});
export type ReplyOperation = z.infer<typeof replyOperationSchema>;

export const replySchema = z.object({
  question: orNull(z.string()),
  patch_operations: listOf(replyOperationSchema),
});
export type Reply = z.infer<typeof replySchema>;
