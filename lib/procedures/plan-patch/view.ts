import { sameJson, type Json, type JsonObject } from "../../core/json";
import type { Secrets } from "../../core/mask/secrets";
import type { Operation } from "../../core/patch/operation";
import type { Patch } from "../../core/patch/patch";
import type { Tool } from "../../core/plan/tool";
import type { Run, Step } from "../../core/run/state";
import { cutMark, excerpt, firstOf, sizeOf, withoutBlanks } from "../model/excerpt";
import { viewSteps } from "../model/run-view";
import { withinTokens } from "../model/tokens";
import { inBrief, inDetail, viewTools } from "../model/tool-view";
import { rankSteps, rankTools } from "./relevance";

/** So many of the run's constraints are shown. The others are kept whatever the model writes. */
export const SHOWN_CONSTRAINTS = 20;

/** Leaves room for the prompt and an instruction in 8,000 tokens. */
const MOST_TOKENS = 4600;

/** The catalog is in brief, and so the same for every run of an agent. The likeliest tool follows in full. */
const DETAILED_TOOLS = 1;

const WISHES: Record<Patch["type"] & string, string | null> = {
  REDIRECTION: null,
  STEP_REJECTION: "to reject a step",
  GOAL_MODIFICATION: "a new goal",
  CONSTRAINT_CHANGE: "new constraints",
};

type Ranked = { closest: Step[]; focus: Step[]; others: Step[]; tools: Tool[] };

export function shownConstraint(constraint: string): string {
  return String(excerpt(constraint, 300));
}

/** What the model sees, in about `room` characters. The operator's latest words come on top of that, and uncut. */
export function viewForPatch(run: Run, patch: Patch, room: number, secrets?: Secrets): JsonObject {
  const steps = rankSteps(run, patch);
  const ranked = { ...steps, tools: rankTools(run, patch, steps.focus) };
  const records = withinTokens(MOST_TOKENS, room, (left) => viewRecords(run, patch, ranked, left, secrets));
  return { ...records, operator: viewOperator(patch, room) };
}

function viewRecords(
  run: Run,
  patch: Patch,
  { closest, focus, others, ...ranked }: Ranked,
  room: number,
  secrets?: Secrets,
): JsonObject {
  const { goal, risk_level, constraints, guidance } = run.brief;
  const tools = viewTools(ranked.tools, room * 0.35, inBrief, secrets);
  const tool_details = ranked.tools.slice(0, DETAILED_TOOLS).flatMap((tool) => detailsOf(tool, room / 16, secrets));
  const brief = withoutBlanks({
    goal: excerpt(goal, room / 12),
    risk_level,
    open: run.head.open || undefined,
    constraints: firstOf(constraints, SHOWN_CONSTRAINTS, "constraints").map(shownConstraint),
    told_to_agent: guidance.slice(-3).map(({ text }) => excerpt(text, room / 60)),
  });
  const earlier = patch.patch_operations.map((operation) => viewOperation(operation, room / 20));
  const draft = earlier.length > 0 ? excerpt(earlier, room / 4) : undefined;
  const likely_steps = closest.map((step) => viewLikely(step, room / 60));
  const left = Math.max(room - sizeOf(tools) - sizeOf(tool_details) - sizeOf(brief) - sizeOf(draft), room / 3);
  return withoutBlanks({
    tools,
    run: brief,
    steps: viewSteps(run, focus, others, left),
    tool_details,
    draft,
    likely_steps,
  });
}

/** Said again beside the operator's words, where a small model looks. */
function viewLikely({ definition: { id, tool, args }, status }: Step, room: number): JsonObject {
  return withoutBlanks({ id, tool, args: excerpt(args, room), status: status === "pending" ? null : status });
}

function detailsOf(tool: Tool, room: number, secrets?: Secrets): JsonObject | [] {
  const details = inDetail(tool, room, secrets);
  return sameJson(details, inBrief(tool, room, secrets)) ? [] : details;
}

function viewOperator({ type, step_id, instruction, notes, clarifications }: Patch, room: number): JsonObject {
  const exchanges = clarifications.map(({ question, answer }, index) =>
    withoutBlanks({
      asked: question && excerpt(question, room / 40),
      said: index === clarifications.length - 1 ? answer : excerpt(answer, room / 10),
    }),
  );
  const skipped = Math.max(0, exchanges.length - 8);
  return withoutBlanks({
    wants: type && WISHES[type],
    selected_step: step_id,
    instruction,
    notes: excerpt(notes, room / 6),
    later: skipped > 0 ? [cutMark(skipped, "exchanges"), ...exchanges.slice(skipped)] : exchanges,
  });
}

function viewOperation(operation: Operation, room: number): Json {
  return excerpt(withoutBlanks(operation), room);
}
