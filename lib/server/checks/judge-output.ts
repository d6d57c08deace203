import { SYSTEM } from "../../core/actor";
import { checkedRun, checkedStep } from "../../core/gate/checked-run";
import { find, get } from "../../core/run/lookup";
import { judgeStepWithModel, unjudged } from "../../procedures/output-check";
import { currentPolicy } from "../access/policy";
import { runOf } from "../runs/locked-run";
import type { ModelWork } from "../runs/model-work";
import { readRun } from "../runs/store/load";

/** The job that judges an output by its criteria in words. Whatever the model does, the step leaves `checking`. */
export async function judgeOutput(
  { database, model, signal, explain, execute }: ModelWork,
  attemptId: string,
): Promise<void> {
  const runId = runOf("attempt", attemptId);
  const { run } = await readRun(database, SYSTEM, runId, { plan: true, attempts: [attemptId] });
  const { step_id: stepId } = get(run, "attempts", attemptId);
  const step = find(run, "steps", stepId);
  if (step?.status !== "checking" || step.attempt_ids.at(-1) !== attemptId || !step.verdict) return;
  const ruleVerdict = step.verdict;
  const { goal, risk_level, steps: plan } = checkedRun(run);
  const verdict = model
    ? await judgeStepWithModel({
        model,
        goal,
        risk_level,
        plan,
        settings: (await currentPolicy(database)).checks,
        step: checkedStep(run, step),
        ruleVerdict,
        signal,
        onTry: (modelTry) => execute(runId, { type: "record_try", modelTry, stepId }),
      }).catch((error: unknown) => unjudged(ruleVerdict, explain(error)))
    : ruleVerdict;
  await execute(runId, { type: "accept_verdict", attemptId, verdict });
}
