import type { PatchedPlan, RunSummary, RunView, StepDetail, StepView } from "../../contract/runs";
import { closure, sortSteps } from "../../core/plan/graph";
import { refuseIfErased } from "../../core/run/erasure";
import { allSteps, get, getAll } from "../../core/run/lookup";
import { prepareCall } from "../../core/run/prepare-call";
import { progressOf, statusOf, toolNamed, toolsOf, type Run, type Step } from "../../core/run/state";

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
    legal_hold: brief.legal_hold ?? null,
    erased: brief.erased ?? null,
  };
}

export function runView(run: Run, lastSeenAt: Date): RunView {
  const { constraints, max_backtracks, guidance, backtracks, last_check, output } = run.brief;
  return {
    ...runSummary(run, lastSeenAt),
    constraints,
    max_backtracks,
    tools: [...toolsOf(run).values()],
    steps: stepsInOrder(run).map((step) => stepView(run, step)),
    guidance,
    backtracks,
    last_check,
    output,
  };
}

/** What starts the same work afresh. With its `external_id`, it would only find this run again. */
export function patchedPlan(run: Run): PatchedPlan {
  refuseIfErased(run);
  const { goal, risk_level, constraints, labels, max_backtracks } = run.brief;
  const { present, former } = run.catalog;
  const { open } = run.head;
  const steps = (open ? [] : stepsInOrder(run)).map(({ definition, live_branch: live }) =>
    // A new run takes the first branch, so the one that this run came to is put there.
    definition.branches && live !== null
      ? { ...definition, branches: [live, ...definition.branches.filter((branch) => branch !== live)] }
      : definition,
  );
  // A step may have used a tool that the agent has withdrawn since.
  const used = [...steps.flatMap(({ tool }) => tool ?? []), ...present.map(({ name }) => name)];
  const needed = closure(used, (name) => [toolNamed(run, name).compensate_with ?? name]);
  const tools = [...present, ...former].filter(({ name }) => needed.has(name));
  return { goal, risk_level, constraints, labels, max_backtracks, open, tools, steps };
}

/** As submitted, until a patch has changed the plan. From then on, an inserted step stands before those that need it. */
function stepsInOrder(run: Run): Step[] {
  const steps = allSteps(run);
  if (run.head.plan_version === 1 || run.head.open) return steps;
  return getAll(run, "steps", sortSteps(new Map(steps.map((step) => [step.definition.id, step.dependencies]))).order);
}

export function stepView({ head }: Run, step: Step): StepView {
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
