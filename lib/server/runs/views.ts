import type { RunSummary, RunView, StepDetail, StepView } from "../../contract/runs";
import { sortSteps } from "../../core/plan/graph";
import { allSteps, get, getAll } from "../../core/run/lookup";
import { prepareCall } from "../../core/run/prepare-call";
import { progressOf, statusOf, type Run, type Step } from "../../core/run/state";

export function runSummary({ head, brief }: Pick<Run, "head" | "brief">, lastSeenAt: Date): RunSummary {
  const { steps, unfinished } = progressOf(head);
  return {
    id: head.id,
    goal: brief.goal,
    status: statusOf(head),
    risk_level: brief.risk_level,
    labels: brief.labels,
    open: head.open,
    imported: brief.imported,
    check_status: brief.last_check?.overall_status ?? null,
    agent: brief.agent,
    external_id: brief.external_id,
    parent_run_id: brief.parent_run_id,
    plan_version: head.plan_version,
    step_count: steps,
    finished_step_count: steps - unfinished,
    open_escalation_count: head.open_escalations,
    override_id: head.override_id,
    created_at: brief.created_at,
    ended_at: head.ended?.at ?? null,
    last_seen_at: lastSeenAt.toISOString(),
  };
}

export function runView(run: Run, lastSeenAt: Date): RunView {
  const { constraints, max_backtracks, guidance, backtracks, last_check, output } = run.brief;
  return {
    ...runSummary(run, lastSeenAt),
    constraints,
    max_backtracks,
    tools: run.catalog.present,
    steps: stepsInOrder(run).map((step) => stepView(run, step)),
    guidance,
    backtracks,
    last_check,
    output,
  };
}

/** As submitted, until a patch has changed the plan. From then on, an inserted step stands before those that need it. */
function stepsInOrder(run: Run): Step[] {
  const steps = allSteps(run);
  if (run.head.plan_version === 1 || run.head.open) return steps;
  return getAll(run, "steps", sortSteps(new Map(steps.map((step) => [step.definition.id, step.dependencies]))).order);
}

function stepView({ head }: Run, step: Step): StepView {
  return {
    ...step.definition,
    status: step.status,
    attempts: step.attempt_ids.length,
    output: step.output,
    error: step.error,
    escalation_id: step.escalation_id,
    on_hold: step.status === "pending" && (head.held || step.holds.length > 0),
    retry_at: step.retry_at,
    live_branch: step.live_branch,
    tried_branches: step.tried_branches,
    verdict: step.verdict,
    vouched: step.vouched,
  };
}

export function stepDetail(run: Run, stepId: string): StepDetail {
  const step = get(run, "steps", stepId);
  return {
    ...stepView(run, step),
    call: step.definition.tool === undefined ? null : prepareCall(run, step).call,
    history: getAll(run, "attempts", step.attempt_ids).map(({ result_digest, ...attempt }) => attempt),
  };
}
