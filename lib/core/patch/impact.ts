import { sameJson } from "../json";
import { closure, liveSteps } from "../plan/graph";
import type { StepDefinition, StepStatus } from "../plan/step";
import { riskOfEffect, riskRank, type Effect } from "../plan/tool";
import type { StepEdit } from "../run/events";
import { get } from "../run/lookup";
import { resolveArgs } from "../run/resolve-args";
import { hasOutput, isFinished, isOffBranch, toolNamed, type Run, type Step } from "../run/state";
import { onlyChangesBranches, type Intent, type Outline } from "./apply-operations";
import type { StepChange } from "./patch";

export interface Impact {
  /** In the new plan's order, and then the removed steps. */
  changes: StepChange[];
  edits: StepEdit[];
  removed: string[];
}

/**
 * What becomes of each step that the operations name, and of all that follow one. The old plan's edges are enough to
 * find those: a new edge always leads to a step that is named, or that followed a named one before.
 */
export function impactOf(run: Run, outline: Outline, order: readonly string[], byPerson: boolean): Impact {
  const reached = closure(outline.named, (id) => run.steps.get(id)?.dependants);
  const unsettled = withChangedInput(run, outline, reached);
  const branching = order
    .map((id) => outline.definitions.get(id))
    .filter((step): step is StepDefinition => step?.branch !== undefined || step?.branches !== undefined);
  const live = liveSteps(branching, (point) => branchAfter(run, outline, point));
  const impact: Impact = { changes: [], edits: [], removed: [] };
  const after = new Map<string, Pick<Step, "status" | "output">>();

  for (const id of [...order.filter((stepId) => reached.has(stepId)), ...outline.deleted]) {
    const step = run.steps.get(id);
    const definition = outline.definitions.get(id);
    const intent = outline.named.has(id) ? outline.intents.get(id) : undefined;
    const isLive = definition?.branch === undefined || live.has(id);
    const goesOn = step && !intent && !unsettled.has(id) && isDoneOrUnderWay(step);
    const wanted = !definition ? null : goesOn ? step.status : statusAfter(step, definition, intent, isLive);
    const running = step?.status === "running" && !goesOn ? fateOfAttempt(run, step) : null;
    const output = wanted === "succeeded" && intent?.state === "output" ? (intent.output ?? null) : undefined;
    after.set(id, { status: wanted ?? "skipped", output: output === undefined ? (step?.output ?? null) : output });

    const common = { by_person: byPerson && intent !== undefined, new_call: isNewCall(step, definition, wanted) };
    if (step && running === "left_to_finish") {
      const kept = definition ?? detached(run, step);
      const after_attempt = wanted === "pending" ? "pending" : "skipped";
      impact.edits.push({ ...common, definition: kept, status: "running", after_attempt });
    } else if (!definition || !wanted) {
      impact.removed.push(id);
    } else if (intent || definition !== step?.definition || wanted !== step.status) {
      const live_branch = intent?.branch;
      impact.edits.push({ ...common, definition, status: wanted, output, live_branch });
    }

    const shown = definition && wanted === "pending" && (intent || isCostly(run, definition));
    impact.changes.push({
      step_id: id,
      change: kindOfChange(step, definition, intent, wanted),
      running,
      before: step?.definition ?? null,
      after: definition ?? null,
      status_before: step?.status ?? null,
      status_after: wanted,
      effect: strongerEffect(run, step?.definition, definition),
      resolved_args: shown ? argsAfter(run, definition, after) : null,
      output,
      reason: intent?.reason ?? null,
    });
  }
  return impact;
}

/** Of `reached`, the steps whose input may change. Accepting an output as it is changes nothing for those that read it. */
function withChangedInput(run: Run, outline: Outline, reached: ReadonlySet<string>): ReadonlySet<string> {
  const isAccepted = (id: string): boolean => {
    const [step, intent] = [run.steps.get(id), outline.intents.get(id)];
    const asItIs = outline.definitions.get(id) === step?.definition && intent?.branch === undefined;
    return step?.status === "held" && asItIs && intent?.state === "output" && intent.output === step.output;
  };
  if (![...outline.named].some(isAccepted)) return reached;
  const changes = (id: string): boolean =>
    outline.named.has(id) ? !isAccepted(id) : ["held", "checking"].includes(get(run, "steps", id).status);
  return closure([...reached].filter(changes), (id) => run.steps.get(id)?.dependants);
}

function isDoneOrUnderWay({ status, superseded }: Step): boolean {
  return status === "succeeded" || (status === "running" && !superseded);
}

function branchAfter(run: Run, outline: Outline, point: StepDefinition): string | undefined {
  const taken = outline.intents.get(point.id)?.branch ?? run.steps.get(point.id)?.live_branch;
  return point.branches?.find((branch) => branch === taken) ?? point.branches?.[0];
}

function statusAfter(
  step: Step | undefined,
  definition: StepDefinition,
  intent: Intent | undefined,
  live: boolean,
): StepStatus {
  if (!live) return !step || step.status === "dormant" ? "dormant" : "abandoned";
  if (intent?.state === "skip") return "skipped";
  if (intent?.state === "output") return "succeeded";
  if (!step || isOffBranch(step.status)) return "pending";
  if (intent) {
    return isFinished(step.status) && onlyChangesBranches(step.definition, definition, intent)
      ? step.status
      : "pending";
  }
  // Following a changed step neither overturns a person's skip, nor repeats a call that may have taken effect.
  if (step.status === "skipped" || step.superseded?.then === "skipped") return "skipped";
  return step.status === "failed" && step.outcome_unknown ? "failed" : "pending";
}

function fateOfAttempt(run: Run, step: Step): StepChange["running"] {
  const safeToStop = !step.superseded && toolNamed(run, step.definition.tool ?? "").idempotent;
  return safeToStop ? "interrupted" : "left_to_finish";
}

/** A deleted step whose attempt is left to finish stays on record, as the call that it made and with no links. */
function detached(run: Run, { definition: { id, title }, attempt_ids }: Step): StepDefinition {
  const { tool, args } = get(run, "attempts", attempt_ids.at(-1) ?? "");
  return { id, ...(title !== undefined && { title }), tool, args, depends_on: [] };
}

function isNewCall(step: Step | undefined, definition: StepDefinition | undefined, wanted: StepStatus | null): boolean {
  if (!step || !definition) return false;
  if (definition.tool !== step.definition.tool || !sameJson(definition.args, step.definition.args)) return true;
  return hasOutput(step) && wanted !== "succeeded";
}

function kindOfChange(
  step: Step | undefined,
  definition: StepDefinition | undefined,
  intent: Intent | undefined,
  wanted: StepStatus | null,
): StepChange["change"] {
  if (!step) return "added";
  if (!definition) return "removed";
  if (intent?.state === "skip") return "skipped";
  if (intent?.state === "output") return "output_set";
  if (intent?.branch !== undefined || (wanted !== null && isOffBranch(wanted) !== isOffBranch(step.status))) {
    return "switched";
  }
  if (intent && definition !== step.definition) return "changed";
  if (wanted !== "pending") return "affected";
  if (hasOutput(step)) return "run_again";
  return intent || step.status === "failed" ? "retried" : "affected";
}

function effectOf(run: Run, definition: StepDefinition | undefined): Effect {
  return definition?.tool === undefined ? "read" : toolNamed(run, definition.tool).effect;
}

function isCostly(run: Run, definition: StepDefinition): boolean {
  return riskOfEffect(effectOf(run, definition)) === "high";
}

function strongerEffect(run: Run, before: StepDefinition | undefined, after: StepDefinition | undefined): Effect {
  const [old, next] = [effectOf(run, before), effectOf(run, after)];
  return riskRank(riskOfEffect(old)) > riskRank(riskOfEffect(next)) ? old : next;
}

function argsAfter(
  run: Run,
  { args }: StepDefinition,
  after: ReadonlyMap<string, Pick<Step, "status" | "output">>,
): StepDefinition["args"] {
  return run.head.open ? args : resolveArgs(args, (id) => after.get(id) ?? run.steps.get(id)).args;
}
