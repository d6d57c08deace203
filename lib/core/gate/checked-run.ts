import type { CheckedRun, CheckedStep } from "../check/checked-step";
import { inferReads } from "../check/infer-reads";
import { sourcesOf } from "../plan/references";
import { allSteps, find } from "../run/lookup";
import { resolveArgs } from "../run/resolve-args";
import { hasOutput, toolNamed, type Run, type Step } from "../run/state";

/** A step as the check sees it. One that has given neither an output nor a final error counts as skipped. */
export function checkedStep(run: Run, step: Step): CheckedStep {
  const { id, title, tool, args, expect, success_criteria } = step.definition;
  const failed = step.status === "failed" && step.error !== null;
  return {
    id,
    name: title ?? tool ?? id,
    tool: toolNamed(run, tool ?? ""),
    args: run.head.open ? args : resolveArgs(args, (source) => find(run, "steps", source)).args,
    output: hasOutput(step) && !step.unrecorded ? step.output : undefined,
    error: failed ? step.error?.message : undefined,
    skipped: !hasOutput(step) && !failed,
    effects: step.effects,
    expect,
    success_criteria,
    reads: run.head.open ? [] : sourcesOf(args),
  };
}

/** Every step with a tool. An open run declares no data flow, so there it is inferred from the values. */
export function checkedRun(run: Run): CheckedRun {
  const steps = allSteps(run)
    .filter(({ definition }) => definition.tool !== undefined)
    .map((step) => checkedStep(run, step));
  const inferred = run.head.open ? inferReads(steps) : [];
  return {
    workflow_id: run.head.id,
    goal: run.brief.goal,
    risk_level: run.brief.risk_level,
    steps: steps.map((step, index) => ({ ...step, reads: inferred[index] ?? step.reads })),
  };
}
