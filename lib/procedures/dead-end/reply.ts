import { z } from "zod";
import { routeSchema } from "../../core/dead-end/recovery";
import { isJsonObject, stringifyJson } from "../../core/json";
import { choiceOf } from "../model/reply-schema";

const call = {
  tool_name: choiceOf("tools"),
  arguments: z.preprocess((value) => (isJsonObject(value) ? stringifyJson(value) : (value ?? "{}")), z.string()),
};

/** Each way has only its own fields. Given a route's to fill in, a small model mixes those of several. */
const WAYS = [
  z.object({ take: z.enum(["untried_branch"]), branch: choiceOf("untried") }),
  z.object({ take: z.enum(["corrected_call"]), ...call }),
  z.object({ take: z.enum(["new_branch"]), ...call, decision_point: choiceOf("targets"), branch: z.string() }),
  z.object({ take: z.enum(["person"]) }),
] as const;

// The lesson comes first, so that the model has named the cause before it chooses.
export const replySchema = z.object({
  lessons_from_dead_end: z.string(),
  way_on: z.discriminatedUnion("take", WAYS),
  rationale: z.string(),
  confidence: routeSchema.shape.confidence,
});
export type Reply = z.infer<typeof replySchema>;

/** A discriminated union has the clearer errors, but becomes `oneOf`, which strict endpoints refuse. */
export const askedReplySchema = replySchema.extend({ way_on: z.union(WAYS) });
