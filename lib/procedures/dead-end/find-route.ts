import { z } from "zod";
import { planRoute } from "../../core/dead-end/plan-route";
import { routeSchema, type Recovery, type Route, type RouteDraft } from "../../core/dead-end/recovery";
import { targetsAbove } from "../../core/dead-end/tree";
import { isJsonObject, stringifyJson, type JsonObject } from "../../core/json";
import type { Run } from "../../core/run/state";
import { clip } from "../../core/text";
import { askModel, type ModelCall } from "../model";
import { hiddenValueFinder } from "../model/hidden-values";
import { readJson, type Checked } from "../model/read-reply";
import { choiceOf } from "../model/reply-schema";
import { toolChoices } from "../model/tool-view";
import { viewForRoute } from "./view";

const LONGEST_TEXT = 1000;
const ARGUMENTS = "/next_action/arguments";

const text = z.string().nullable().default(null);

// The lesson comes first, so that the model has named the cause before it chooses.
const replySchema = z.object({
  lessons_from_dead_end: z.string(),
  dead_end_detected: z.boolean(),
  backtrack_target_step_id: choiceOf("targets").nullable().default(null),
  alternative_branch_id: text,
  alternative_branch_rationale: text,
  next_action: z.object({
    tool_name: choiceOf("tools").nullable().default(null),
    arguments: z.preprocess(
      (value) => (isJsonObject(value) ? stringifyJson(value) : (value ?? null)),
      z.string().nullable(),
    ),
    rationale: z.string(),
  }),
  confidence: routeSchema.shape.confidence,
});

/** Asks for a way out of a dead end that the validator accepts. `run` has all its steps. */
export async function findRouteWithModel({
  run,
  recovery,
  ...call
}: ModelCall & { run: Run; recovery: Recovery }): Promise<RouteDraft> {
  const answer = await askModel({
    ...call,
    prompt: "dead-end",
    schema: replySchema,
    choices: {
      targets: targetsAbove(run, recovery.step_id).map(({ definition }) => definition.id),
      tools: toolChoices(run),
    },
    input: (room) => viewForRoute(run, recovery, room),
    check: (reply, shown) => checkReply(run, recovery, reply, shown),
    tries: 2,
    onRetry: "If no way on passes, set the target to null, and say in the rationale what a person should do.",
  });
  return "value" in answer ? { route: answer.value } : { problem: answer.problem };
}

function checkReply(
  run: Run,
  recovery: Recovery,
  reply: z.infer<typeof replySchema>,
  shown: JsonObject,
): Checked<Route> {
  const { next_action: action, alternative_branch_rationale: rationale } = reply;
  const read = readJson(action.arguments?.trim() || "{}", ARGUMENTS, "`arguments`");
  if ("faults" in read) return read;
  if (!isJsonObject(read.value)) {
    return { faults: [{ code: "invalid_args", path: ARGUMENTS, message: "`arguments` must be a JSON object" }] };
  }
  if (hiddenValueFinder(shown)(read.value)) {
    const message =
      "`arguments` holds a value that was masked or cut. Read it with $from, or leave the choice to a person";
    return { faults: [{ code: "hidden_value", path: ARGUMENTS, message }] };
  }
  const route: Route = {
    ...reply,
    lessons_from_dead_end: clip(reply.lessons_from_dead_end, LONGEST_TEXT),
    alternative_branch_rationale: rationale && clip(rationale, LONGEST_TEXT),
    next_action: {
      tool_name: action.tool_name,
      arguments: read.value,
      rationale: clip(action.rationale, LONGEST_TEXT),
    },
  };
  const planned = planRoute(run, recovery, route);
  return "faults" in planned ? planned : { value: route };
}
