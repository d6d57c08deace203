import { z } from "zod";
import { jsonObject, jsonValue, name, withoutNulls, words } from "../core/fields";
import { operationsInputSchema } from "../core/patch/operation";
import { stepSchema, stepStatusSchema } from "../core/plan/step";
import { toolInputSchema } from "../core/plan/tool";
import { attemptErrorInputSchema } from "../core/run/attempt";
import { directiveSchema } from "../core/run/directive";
import { waitSeconds } from "./common";

const maxTasks = z.int().min(1).max(1000).default(1);

export const nextBody = z.preprocess(
  (body) => withoutNulls(body),
  z.object({ wait_s: waitSeconds.default(0), max: maxTasks }),
);

export const callBody = z.preprocess(
  (body) => withoutNulls(body),
  stepSchema
    .pick({ args: true, title: true, requires_approval: true, lease_s: true, expect: true, success_criteria: true })
    .extend({
      call_id: name,
      tool: name,
      wait_s: waitSeconds.default(0),
      start: z.boolean().default(true).meta({ description: "False only asks whether the call may run" }),
    })
    .strict(),
);

const reported = {
  effects: z
    .union([z.string(), z.array(z.string())])
    .nullish()
    .transform((effects) => [effects ?? []].flat()),
  next: z.object({ max: maxTasks }).nullish(),
};

export const resultBody = z.discriminatedUnion("ok", [
  z.object({ ok: z.literal(true), output: jsonValue.default(null), ...reported }),
  z.object({ ok: z.literal(false), error: attemptErrorInputSchema, ...reported }),
]);

export const resultAnswerSchema = z.object({
  attempt_id: z.string(),
  step_status: stepStatusSchema
    .nullable()
    .meta({ description: "Null if a patch has removed it. While it is `checking`, ask again for the outcome" }),
  escalation_id: z.string().nullable().meta({ description: "Set if a person was called: ask again for the outcome" }),
  warning: z.string().optional().meta({ description: "In an open run: why the output may be of no use" }),
  next: directiveSchema.optional(),
});
export type ResultAnswer = z.infer<typeof resultAnswerSchema>;

export const heartbeatAnswerSchema = z.object({ interrupt: z.boolean() });
export const revisionBody = z.object({ operations: operationsInputSchema });
export const contextBody = z.object({ messages: z.array(jsonValue).min(1) });
export const contextAnswerSchema = z.object({ seq: z.int() });
export const toolsBody = z.object({ tools: z.array(toolInputSchema) });
export const questionBody = z.object({ question: words, answer_schema: jsonObject.nullish() });
export const finishBody = z.object({ output: jsonValue.default(null) });
export const deadEndBody = z.object({ step_id: name, reason: words });
