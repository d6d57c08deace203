import { randomBytes } from "node:crypto";
import { z } from "zod";
import { runViewSchema } from "../contract/runs";
import { SYSTEM } from "../core/actor";
import { isUnresolved } from "../core/dead-end/recover";
import { recoverySchema } from "../core/dead-end/recovery";
import { name, withoutNulls } from "../core/fields";
import { isJsonObject, type Json, type JsonObject } from "../core/json";
import { faultsInReadableParts } from "../core/plan/explain";
import { liveSteps, sortSteps } from "../core/plan/graph";
import { planSchema, type Plan } from "../core/plan/plan";
import { catalogFaults, duplicateStep, planFaults, stepFaults } from "../core/plan/validate";
import { faultsFromZod, type Fault } from "../core/refusal";
import { Decision } from "../core/run/decision";
import { blankRun } from "../core/run/evolve";
import { changeStep } from "../core/run/evolve/steps";
import { allSteps, get, getAll } from "../core/run/lookup";
import { callableTools, prepareCall } from "../core/run/prepare-call";
import { outcomeIsUnknown } from "../core/run/retry-rule";
import { hasOutput, toolNamed, type Run, type Step } from "../core/run/state";
import { contradictions, stepStateSchema, type StepState } from "./step-state";

/** A caller's plan as a run of the core. */
export interface ReadPlan {
  run: Run;
  /** The caller's own id for it. The run's id is fresh, so that no new record takes the id of an earlier one. */
  id: string | undefined;
  states: ReadonlyMap<string, StepState>;
}

const progressSchema = z.object({
  id: name.optional(),
  plan_version: z.int().min(1).default(1),
  steps: z.array(stepStateSchema).default(() => []),
  backtracks: z.array(recoverySchema).default(() => []),
});

/** What `GET /runs/{id}` adds to a plan. */
const RUN_FIELDS = Object.keys(runViewSchema.shape).filter((field) => !Object.hasOwn(planSchema.out.shape, field));

export function readPlan(raw: Json | undefined): ReadPlan | { faults: Fault[] } {
  const definition = definitionOf(raw);
  const plan = planSchema.safeParse(definition);
  const progress = progressSchema.safeParse(isJsonObject(raw) ? withoutNulls(raw) : {});
  const faults = [
    ...(plan.success ? faultsOf(plan.data) : [...faultsFromZod(plan.error), ...faultsBeside(definition)]),
    ...(progress.error ? faultsFromZod(progress.error) : []),
  ];
  if (!plan.success || !progress.success || faults.length > 0) return inPlan(faults);

  const { id, plan_version, steps, backtracks } = progress.data;
  const states = new Map(steps.map((state, index) => [plan.data.steps[index]?.id ?? "", state]));
  const run = startRun(plan.data);
  run.head.plan_version = plan_version;
  run.brief = { ...run.brief, backtracks: backtracks.filter((past) => !isUnresolved(past)) };
  const disagreements = restoreSteps(run, states);
  return disagreements.length > 0 ? inPlan(disagreements) : { run, id, states };
}

function definitionOf(raw: Json | undefined): Json {
  if (!isJsonObject(raw)) return raw ?? null;
  const steps = Array.isArray(raw.steps) ? raw.steps.map((step) => withoutNulls(step, ["effects"])) : raw.steps;
  return withoutNulls({ ...raw, steps: steps ?? null }, RUN_FIELDS) as JsonObject;
}

function faultsOf(plan: Plan): Fault[] {
  if (!plan.open) return planFaults(plan);
  const run = startRun({ ...plan, steps: [] });
  const lastWithId = new Map(plan.steps.map((step) => [step.id, step]));
  const ofCalls = plan.steps.flatMap((step, index) => [
    ...(lastWithId.get(step.id) === step ? [] : [duplicateStep(step.id, `/steps/${index}/id`)]),
    ...stepFaults(step, callableTools(run, step.tool), `/steps/${index}`, true),
  ]);
  return [...catalogFaults(plan.tools), ...ofCalls];
}

function faultsBeside(malformed: Json): Fault[] {
  return isJsonObject(malformed) && malformed.open === true ? [] : faultsInReadableParts(malformed, Infinity);
}

function inPlan(faults: Fault[]): { faults: Fault[] } {
  const located = faults.map(({ path, message, ...fault }) => ({
    ...fault,
    path: `/plan${path}`,
    message: message.startsWith(`${path}: `) ? `/plan${message}` : `/plan${path}: ${message}`,
  }));
  return { faults: [...new Map(located.map((fault) => [fault.message, fault])).values()] };
}

function startRun(plan: Plan): Run {
  const decision = new Decision(blankRun(`run_${randomBytes(10).toString("hex")}`), SYSTEM, new Date());
  const data = { risk: plan.risk_level, open: plan.open, steps: plan.steps.length };
  decision.emit({ type: "run.created", data, content: plan });
  return decision.run;
}

/** Gives each step its state, after those that it needs, and returns the states that cannot be true. */
function restoreSteps(run: Run, states: ReadonlyMap<string, StepState>): Fault[] {
  const { order } = sortSteps(new Map(allSteps(run).map((step) => [step.definition.id, step.dependencies])));
  const live = liveSteps(
    getAll(run, "steps", order).map(({ definition }) => definition),
    ({ id, branches }) => states.get(id)?.live_branch ?? branches?.[0],
  );
  return order.flatMap((id) => {
    const given = states.get(id) ?? stepStateSchema.parse({});
    changeStep(run, id, restored(run, get(run, "steps", id), given, live.has(id)));
    const step = get(run, "steps", id);
    return contradictions(run, step, given, live.has(id)).map((complaint) => ({
      code: "inconsistent_state",
      path: `/steps/${step.position}`,
      message: `Step "${id}" ${complaint}`,
      step_id: id,
    }));
  });
}

function restored(run: Run, step: Step, given: StepState, isLive: boolean): Partial<Step> {
  const { tool } = step.definition;
  let status = given.status ?? (isLive ? "pending" : "dormant");
  // A decision point with no tool has nothing to run, so a harness need not track it.
  if (tool === undefined && status === "pending" && step.unmet === 0) status = "succeeded";
  const delivered = hasOutput({ status });
  const lastListed = Array.isArray(given.attempts) ? given.attempts.at(-1) : undefined;
  const error = given.error ?? (delivered ? null : (lastListed ?? null));
  const attempt_ids = tool === undefined ? [] : recordAttempts(run, { ...step, status, error }, given);
  return {
    status,
    error,
    attempt_ids,
    output: given.output ?? null,
    unrecorded: delivered && tool !== undefined && given.output === undefined,
    effects: given.effects,
    failure_ids: attempt_ids.filter((id) => get(run, "attempts", id).status === "failed"),
    took_effect: attempt_ids.length > 0 && (delivered || (given.output ?? null) !== null),
    outcome_unknown: status !== "running" && error !== null && outcomeIsUnknown(toolNamed(run, tool ?? ""), error),
    live_branch: given.live_branch ?? step.live_branch,
    tried_branches: given.tried_branches,
  };
}

/** With only a count, the errors before the last are not known, and stay null. */
function recordAttempts(run: Run, step: Step, { attempts, effects }: StepState): string[] {
  const lastStatus = step.status === "running" ? "running" : hasOutput(step) ? "succeeded" : "failed";
  const errors = Array.isArray(attempts) ? attempts : [];
  const atLeast = lastStatus !== "failed" || step.error ? 1 : 0;
  const count =
    typeof attempts === "number" ? attempts : Math.max(atLeast, errors.length + (lastStatus === "failed" ? 0 : 1));
  if (count === 0) return [];
  const { call, idempotencyKey } = prepareCall(run, step);
  return Array.from({ length: count }, (_, index) => {
    const id = `att_${step.position}_${index}`;
    const isLast = index === count - 1;
    const status = isLast ? lastStatus : "failed";
    run.attempts.set(id, {
      id,
      step_id: step.definition.id,
      number: index + 1,
      tool: call.tool,
      args: call.args,
      idempotency_key: idempotencyKey,
      lease_s: 0,
      status,
      interrupted: false,
      started_at: run.brief.created_at,
      ended_at: null,
      error: isLast && status === "failed" ? step.error : (errors[index] ?? null),
      effects: isLast ? effects : [],
      result_digest: null,
    });
    return id;
  });
}
