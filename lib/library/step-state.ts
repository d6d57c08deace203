import { z } from "zod";
import { jsonValue, name, withoutNulls } from "../core/fields";
import { isJsonObject } from "../core/json";
import { stepStatusSchema } from "../core/plan/step";
import { attemptErrorInputSchema } from "../core/run/attempt";
import { hasOutput, isOffBranch, type Run, type Step } from "../core/run/state";

const MOST_ATTEMPTS = 1000;

/** What a caller says has become of a step. A null output is an output; any other null is unset. */
export const stepStateSchema = z.preprocess(
  (step) => (isJsonObject(step) ? { ...(withoutNulls(step) as object), output: step.output } : {}),
  z.object({
    status: stepStatusSchema.optional(),
    output: jsonValue.optional(),
    error: attemptErrorInputSchema.optional(),
    attempts: z
      .union(
        [z.int().min(0).max(MOST_ATTEMPTS), z.array(attemptErrorInputSchema).max(MOST_ATTEMPTS)],
        `Expected a count, or a list of errors that each have a \`message\`, of up to ${MOST_ATTEMPTS}`,
      )
      .optional(),
    effects: z.array(z.string()).default(() => []),
    live_branch: name.optional(),
    tried_branches: z.array(name).default(() => []),
  }),
);
export type StepState = z.infer<typeof stepStateSchema>;

const NOT_ENDED: readonly Step["status"][] = ["pending", "awaiting_approval", "running"];

/** How a step's state contradicts itself or the plan. Each completes "Step X …". */
export function contradictions(run: Run, step: Step, given: StepState, isLive: boolean): string[] {
  const { status, definition, attempt_ids, dependencies } = step;
  const hasRun = attempt_ids.length > 0;
  // After a patch, a step may be left to finish, or be given its output, while what came before is redone.
  const needsItsInputs = run.head.plan_version === 1 && (hasOutput(step) || status === "running");
  const awaited = dependencies
    .flatMap((id) => run.steps.get(id) ?? [])
    .filter((other) => NOT_ENDED.includes(other.status));
  const hasNoOutput = NOT_ENDED.includes(status) || status === "dormant";
  return [
    ...[given.live_branch ?? [], given.tried_branches]
      .flat()
      .filter((branch) => !definition.branches?.includes(branch))
      .map((branch) => `has no branch "${branch}"`),
    isLive && isOffBranch(status) && `is ${status}, but is in no branch that was left or is untried`,
    !isLive && !isOffBranch(status) && `is ${status}, but its branch is not taken. See the \`live_branch\` above it`,
    hasNoOutput && step.output !== null && `is ${status}, but has an output`,
    hasOutput(step) && given.error !== undefined && `is ${status}, but has an error`,
    status === "dormant" && hasRun && "is dormant, but has attempts",
    status === "running" && !hasRun && "is running, but has no attempt",
    ...(needsItsInputs ? awaited : []).map(
      (other) => `is ${status}, but needs "${other.definition.id}", which is ${other.status}`,
    ),
  ].filter((complaint) => complaint !== false);
}
