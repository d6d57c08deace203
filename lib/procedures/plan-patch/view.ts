import type { Json, JsonObject } from "../../core/json";
import type { Operation } from "../../core/patch/operation";
import type { Patch } from "../../core/patch/patch";
import type { Run } from "../../core/run/state";
import { cutMark, excerpt, firstOf, sizeOf, withoutBlanks } from "../model/excerpt";
import { viewSteps, viewTools } from "../model/run-view";
import { rankSteps, rankTools } from "./relevance";

/** So many of the run's constraints are shown. The others are kept whatever the model writes. */
export const SHOWN_CONSTRAINTS = 20;

export function shownConstraint(constraint: string): string {
  return String(excerpt(constraint, 300));
}

/** What the model sees, in about `room` characters. The operator's latest words come on top of that, and uncut. */
export function viewForPatch(run: Run, patch: Patch, room: number): JsonObject {
  const { focus, others } = rankSteps(run, patch);
  const { goal, risk_level, constraints, guidance } = run.brief;
  const tools = viewTools(rankTools(run, patch, focus), room * 0.3);
  const brief = withoutBlanks({
    goal: excerpt(goal, room / 12),
    risk_level,
    open: run.head.open || undefined,
    constraints: firstOf(constraints, SHOWN_CONSTRAINTS, "constraints").map(shownConstraint),
    told_to_agent: guidance.slice(-3).map(({ text }) => excerpt(text, room / 60)),
  });
  const operator = viewOperator(patch, room);
  const earlier = patch.patch_operations.map((operation) => viewOperation(operation, room / 20));
  const draft = earlier.length > 0 ? excerpt(earlier, room / 4) : undefined;
  const left = Math.max(room - sizeOf(tools) - sizeOf(brief) - sizeOf(draft), room / 3);
  return withoutBlanks({ tools, run: brief, steps: viewSteps(run, focus, others, left), draft, operator });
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
    type,
    selected_step: step_id,
    instruction,
    notes: excerpt(notes, room / 6),
    later: skipped > 0 ? [cutMark(skipped, "exchanges"), ...exchanges.slice(skipped)] : exchanges,
  });
}

function viewOperation(operation: Operation, room: number): Json {
  return excerpt(withoutBlanks(operation), room);
}
