import { z } from "zod";
import type { Patch } from "../../core/patch/patch";
import { allSteps } from "../../core/run/lookup";
import type { Run } from "../../core/run/state";
import { toolChoices } from "../model/run-view";
import { choiceOf, type Choices } from "../model/reply-schema";

const text = z.string();
const texts = z.array(text);
const tool = choiceOf("tools");

// OpenAI tells the members of a union apart by their first key.
const change = z.union([
  z.object({ tool, title: text, args: text }),
  z.object({ args: text }),
  z.object({ remove_args: texts }),
  z.object({ requires_approval: z.boolean() }),
  z.object({ max_attempts: z.int() }),
  z.object({ title: text }),
  z.object({ branch: text }),
]);

const newStep = z.object({
  id: text,
  title: text,
  tool,
  args: text,
  depends_on: texts,
  requires_approval: z.boolean(),
  branch: text.nullable(),
});

function onRun(name: string, fields: z.ZodRawShape): z.ZodObject {
  return z.object({ operation: z.enum([name]), ...fields, reason: text });
}

function onStep(names: string[], fields: z.ZodRawShape = {}): z.ZodObject {
  const target_step_id = choiceOf("steps");
  return z.object({ operation: z.enum(names), target_step_id, ...fields, reason: text, rollback: z.boolean() });
}

/**
 * A strict schema makes the model write every field of an object, so each operation and each change has an object of
 * its own. `replySchema` reads all of them, and what an endpoint with no schema support makes of them.
 */
export const askedReplySchema = z.object({
  question: text.nullable(),
  override_summary: text.nullable(),
  patch_operations: z.array(
    z.union([
      onStep(["MODIFY"], { new_step_definition: change }),
      onStep(["DELETE", "RETRY", "SKIP", "ACCEPT"]),
      onRun("INSERT", { new_step_definition: newStep }),
      onStep(["REORDER"], { new_step_definition: z.object({ depends_on: texts }) }),
      onStep(["SET_OUTPUT"], { output: text }),
      onStep(["SWITCH_BRANCH"], { branch: text }),
      onRun("SET_GOAL", { goal: text }),
      onRun("SET_CONSTRAINTS", { constraints: texts }),
      onRun("GUIDE", { text }),
    ]),
  ),
  invalidated_steps: z.array(z.object({ step_id: choiceOf("succeeded"), reason: text })),
});

export function choicesForPatch(run: Run, patch: Patch): Choices {
  const steps = allSteps(run);
  const inserted = patch.patch_operations.flatMap((drafted) =>
    drafted.operation === "INSERT" ? drafted.new_step_definition.id : [],
  );
  return {
    steps: [...steps.map(({ definition }) => definition.id), ...inserted],
    succeeded: steps.filter(({ status }) => status === "succeeded").map(({ definition }) => definition.id),
    tools: toolChoices(run),
  };
}
