import { z } from "zod";
import { isJsonObject } from "../../core/json";
import type { Patch } from "../../core/patch/patch";
import { isReference } from "../../core/plan/references";
import { allSteps } from "../../core/run/lookup";
import { toolNamed, type Run, type Step } from "../../core/run/state";
import { Shape } from "../../core/sentence/schema-shape";
import { choiceOf, type Choices } from "../model/reply-schema";
import { toolChoices } from "../model/tool-view";

const text = z.string();
const texts = z.array(text);
const tool = choiceOf("tools");

// OpenAI tells the members of a union apart by their first key.
const change = z.union([
  z.object({ arg: choiceOf("args"), value: z.union([text, z.number(), z.boolean()]) }),
  z.object({ args: text }),
  z.object({ remove_args: texts }),
  z.object({ tool, title: text, args: text }),
  z.object({ requires_approval: z.boolean() }),
  z.object({ max_attempts: z.int() }),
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
  return z.object({ operation: z.enum([name]), ...fields });
}

function onStep(names: string | string[], targets: string, fields: z.ZodRawShape = {}): z.ZodObject {
  const target_step_id = choiceOf(targets);
  return z.object({ operation: z.enum([names].flat()), target_step_id, ...fields, rollback: z.boolean() });
}

/**
 * A strict schema makes the model write every field of an object, so each operation and each change has an object of
 * its own. `replySchema` reads all of them, and what an endpoint with no schema support makes of them. No summary is
 * asked for: a model's repeats the operator's wish, even over operations that do something else.
 */
export const askedReplySchema = z.object({
  question: text.nullable(),
  patch_operations: z.array(
    z.union([
      // A small model finds the step more often once it has written what changes.
      onRun("MODIFY", { new_step_definition: change, target_step_id: choiceOf("steps"), rollback: z.boolean() }),
      onStep(["SKIP", "DELETE"], "steps"),
      onStep("AGAIN", "tried"),
      onStep("WAIT_FOR", "steps", { new_step_definition: z.object({ depends_on: texts }) }),
      onRun("NEW_STEP", { new_step_definition: newStep }),
      onStep("ACCEPT", "held"),
      onStep("SET_OUTPUT", "steps", { output: text }),
      onStep("SWITCH_BRANCH", "decisions", { branch: text }),
      onRun("SET_GOAL", { goal: text }),
      onRun("SET_CONSTRAINTS", { add: texts, drop: texts }),
      onRun("GUIDE", { text }),
    ]),
  ),
});

export function choicesForPatch(run: Run, patch: Patch): Choices {
  const steps = allSteps(run);
  const idsOf = (fits: (step: Step) => boolean): string[] => steps.filter(fits).map(({ definition }) => definition.id);
  const drafted = patch.patch_operations.flatMap((operation) =>
    operation.operation === "INSERT" || operation.operation === "MODIFY" ? operation.new_step_definition : [],
  );
  const definitions = [...steps.map(({ definition }) => definition), ...drafted];
  const tools = new Set(definitions.map((step) => step.tool ?? ""));
  return {
    steps: definitions.map(({ id }) => id),
    tried: idsOf(({ status, error }) => status !== "pending" || error !== null),
    held: idsOf(({ status }) => status === "held"),
    decisions: idsOf(({ definition }) => definition.branches !== undefined),
    tools: toolChoices(run),
    args: [
      ...definitions.flatMap(({ args }) =>
        Object.entries(args).flatMap(([name, value]) =>
          isJsonObject(value) && !isReference(value) ? Object.keys(value).map((inner) => `${name}.${inner}`) : name,
        ),
      ),
      ...[...tools].flatMap((name) => new Shape(toolNamed(run, name).input_schema).keys),
    ],
  };
}
