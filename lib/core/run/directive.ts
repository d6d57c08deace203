import { z } from "zod";
import { jsonObject, jsonValue } from "../fields";
import { attemptErrorSchema } from "./attempt";

export const runStatusSchema = z.enum(["running", "waiting", "paused", "succeeded", "aborted"]);
export type RunStatus = z.infer<typeof runStatusSchema>;

export const guidanceSchema = z.object({
  seq: z.int(),
  step_id: z.string().nullable(),
  text: z.string(),
  warning: z
    .literal(true)
    .optional()
    .meta({ description: "Set if it repeats the `warning` on the result of its step" }),
});
export type Guidance = z.infer<typeof guidanceSchema>;

const allGuidance = z.array(guidanceSchema).meta({ description: "All that the run was told so far; `seq` only rises" });

export const taskSchema = z.object({
  attempt_id: z.string(),
  step_id: z.string(),
  tool: z.string(),
  args: jsonObject,
  idempotency_key: z.string(),
  lease_s: z.number().meta({ description: "How long the attempt may go without a heartbeat" }),
});
export type Task = z.infer<typeof taskSchema>;

export const directiveSchema = z.object({
  action: z.enum(["execute", "wait", "done", "abort"]),
  tasks: z.array(taskSchema),
  interrupt: z.array(z.string()).meta({ description: "Ids of attempts to stop" }),
  guidance: allGuidance,
});
export type Directive = z.infer<typeof directiveSchema>;

export const callAnswerSchema = z.object({
  action: z.enum(["execute", "wait", "result", "rejected"]),
  step_id: z.string().nullable(),
  task: taskSchema.optional(),
  output: jsonValue.optional().meta({ description: "With `result`, if the call succeeded" }),
  error: attemptErrorSchema.optional().meta({ description: "With `result`, if it failed and is unsafe to repeat" }),
  warning: z.string().optional().meta({ description: "With `result`: why the output may be of no use" }),
  escalation_id: z.string().nullable().optional().meta({ description: "With `wait`: set if it waits for a person" }),
  ready: z.literal(true).optional().meta({ description: "With `wait`: only `start: false` keeps it from running" }),
  cause: z.enum(["rejected", "expired", "run_ended"]).optional().meta({ description: "With `rejected`" }),
  reason: z.string().optional().meta({ description: "With `rejected`: why, in words for the agent's model" }),
  guidance: allGuidance,
});
export type CallAnswer = z.infer<typeof callAnswerSchema>;
