import { planRoute } from "../../core/dead-end/plan-route";
import type { Recovery, Route, RouteDraft } from "../../core/dead-end/recovery";
import { targetsAbove, untriedBranches } from "../../core/dead-end/tree";
import { isJsonObject, type JsonObject } from "../../core/json";
import type { Run, Step } from "../../core/run/state";
import { clip, listOf } from "../../core/text";
import { askModel, type ModelCall } from "../model";
import { hiddenValueFinder } from "../model/hidden-values";
import { readJson, type Checked } from "../model/read-reply";
import { toolChoices } from "../model/tool-view";
import { askedReplySchema, replySchema, type Reply } from "./reply";
import { viewForRoute } from "./view";

const LONGEST_TEXT = 1000;
const ARGUMENTS = "/way_on/arguments";

/** Asks for a way out of a dead end that the validator accepts. `run` has all its steps. */
export async function findRouteWithModel({
  run,
  recovery,
  ...call
}: ModelCall & { run: Run; recovery: Recovery }): Promise<RouteDraft> {
  const targets = targetsAbove(run, recovery.step_id);
  const answer = await askModel({
    ...call,
    prompt: "dead-end",
    schema: replySchema,
    asked: askedReplySchema,
    choices: {
      targets: targets.map(({ definition }) => definition.id),
      untried: targets.flatMap(untriedBranches),
      tools: toolChoices(run),
    },
    input: (room) => viewForRoute(run, recovery, room, call.model.secrets),
    check: (reply, shown) => {
      const route = routeOf(reply, targets, shown);
      if ("faults" in route) return route;
      const planned = planRoute(run, recovery, route.value);
      return "faults" in planned ? { faults: planned.faults.map((fault) => ({ ...fault, path: "/way_on" })) } : route;
    },
    tries: 2,
    onRetry: "If no way on passes, take `person`, and say in the rationale what they should do.",
  });
  return "value" in answer ? { route: answer.value } : { problem: answer.problem };
}

function routeOf({ way_on: way, ...reply }: Reply, targets: Step[], shown: JsonObject): Checked<Route> {
  const args = "arguments" in way ? readArguments(way.arguments, shown) : { value: {} };
  if ("faults" in args) return args;
  const target = targetOf(way, targets);
  if ("faults" in target) return target;
  const rationale = clip(reply.rationale, LONGEST_TEXT);
  return {
    value: {
      lessons_from_dead_end: clip(reply.lessons_from_dead_end, LONGEST_TEXT),
      dead_end_detected: way.take !== "corrected_call",
      backtrack_target_step_id: target.value,
      alternative_branch_id: "branch" in way ? way.branch : null,
      alternative_branch_rationale: "branch" in way ? rationale : null,
      next_action: { tool_name: "tool_name" in way ? way.tool_name : null, arguments: args.value, rationale },
      confidence: reply.confidence,
    },
  };
}

function targetOf(way: Reply["way_on"], targets: Step[]): Checked<string | null> {
  if (way.take !== "untried_branch") return { value: way.take === "new_branch" ? way.decision_point : null };
  const owner = targets.find((target) => untriedBranches(target).includes(way.branch));
  if (owner) return { value: owner.definition.id };
  const untried = targets.flatMap(untriedBranches).map((name) => `"${name}"`);
  const message = `"${way.branch}" is no untried branch. There are: ${listOf(untried, 20) || "none"}`;
  return { faults: [{ code: "unknown_branch", path: "/way_on/branch", message }] };
}

function readArguments(text: string, shown: JsonObject): Checked<JsonObject> {
  const read = readJson(text.trim() || "{}", ARGUMENTS, "`arguments`");
  if ("faults" in read) return read;
  if (!isJsonObject(read.value)) {
    return { faults: [{ code: "invalid_args", path: ARGUMENTS, message: "`arguments` must be a JSON object" }] };
  }
  if (!hiddenValueFinder(shown)(read.value)) return { value: read.value };
  const message =
    "`arguments` holds a value that was masked or cut. Read it with $from, or leave the choice to a person";
  return { faults: [{ code: "hidden_value", path: ARGUMENTS, message }] };
}
