import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { SYSTEM } from "../lib/core/actor";
import { escalateFailure } from "../lib/core/escalation/open";
import { parseJson, type JsonObject } from "../lib/core/json";
import { closure, graphOf } from "../lib/core/plan/graph";
import { referencesIn } from "../lib/core/plan/references";
import { stepSchema, type StepDefinition } from "../lib/core/plan/step";
import { Decision } from "../lib/core/run/decision";
import { allSteps } from "../lib/core/run/lookup";
import { reasonInPlan } from "../lib/core/run/retry-rule";
import { toolNamed, type Run } from "../lib/core/run/state";
import { readPlan } from "../lib/library/read-plan";
import { OWN_CASES, type Case } from "./case";

export const DEFAULT_PLANS = join(import.meta.dirname, "../../shared/data/plans");

/** The file of a plan that a case names, if there is one. */
export function planFile(plan: string, folder: string): string | undefined {
  return [join(OWN_CASES, "plans"), folder].map((place) => join(place, `${plan}.json`)).find(existsSync);
}

/** The run of a case, as a server would hold it. Throws if the case contradicts its plan. */
export function stage(item: Case, folder: string): Run {
  const read = readPlan(typeof item.plan === "string" ? withProgress(item, namedPlan(item.plan, folder)) : item.plan);
  if ("faults" in read) throw new Error(read.faults.map(({ message }) => message).join("; "));
  // A dead end does not reach a person before its recovery is decided.
  if (item.procedure === "backtrack") return read.run;
  const decision = decisionOn(read.run);
  for (const { definition, status, error, failure_ids } of allSteps(read.run)) {
    if (status !== "failed" || !error) continue;
    const reason = reasonInPlan(definition, toolNamed(read.run, definition.tool ?? ""), error, failure_ids.length);
    if (reason) escalateFailure(decision, definition.id, reason, failure_ids);
  }
  return decision.run;
}

export function decisionOn(run: Run): Decision {
  return new Decision(run, SYSTEM, new Date());
}

function namedPlan(plan: string, folder: string): JsonObject {
  const file = planFile(plan, folder);
  if (!file) throw new Error(`There is no ${plan}.json in ${folder}`);
  return parseJson(readFileSync(file, "utf8"));
}

function withProgress(
  { done = [], outputs = {}, failed = {}, run, steps: extra = {} }: Case,
  plan: JsonObject,
): JsonObject {
  const steps = (plan.steps as JsonObject[]).map((step) => stepSchema.parse(step));
  const graph = graphOf(steps);
  const stray = [...done, ...Object.keys({ ...outputs, ...failed, ...extra })].find((id) => !graph.has(id));
  if (stray) throw new Error(`The plan has no step "${stray}"`);
  const beforeFailures = Object.keys(failed).flatMap((id) => graph.get(id) ?? []);
  const succeeded = closure([...done, ...Object.keys(outputs), ...beforeFailures], (id) => graph.get(id));
  const stateOf = (step: StepDefinition): object => {
    if (failed[step.id]) return { status: "failed", attempts: failed[step.id] };
    if (!succeeded.has(step.id)) return {};
    return { status: "succeeded", ...(step.tool && { output: outputs[step.id] ?? standInOutput(step, steps) }) };
  };
  return {
    ...plan,
    ...run,
    steps: steps.map((step) => ({ ...step, ...stateOf(step), ...extra[step.id] })) as JsonObject[],
  };
}

/** The public plans have no outputs. A workflow's task gives the files that it names, and others what is read of them. */
function standInOutput({ id, args }: StepDefinition, steps: readonly StepDefinition[]): JsonObject {
  if (args.outputs) return { outputs: args.outputs };
  const read = steps.flatMap((step) => referencesIn(step.args)).filter(({ from }) => from.includes(id));
  return { ok: true, ...Object.fromEntries(read.map(({ path }) => [path.slice(1), `${path.slice(1)} of ${id}`])) };
}
