import { z } from "zod";
import { DataFlow } from "../core/check/cascade";
import { checkRun, reportFromVerdicts } from "../core/check/check-run";
import { checkStep } from "../core/check/check-step";
import type { CheckedRun, CheckedStep } from "../core/check/checked-step";
import { checkSettingsFaults, checkSettingsSchema, type CheckSettings } from "../core/check/failure-mode";
import { isFinding, type CheckReport } from "../core/check/report";
import { name } from "../core/fields";
import { checkedRun } from "../core/gate/checked-run";
import type { ModelCall } from "../procedures/model";
import { judgeRunWithModel, judgeStepWithModel } from "../procedures/output-check";
import { InputError } from "./input-error";
import { commonFields, readInput, stepFault, toResult } from "./read-input";
import type { CheckInput, CheckResult } from "./types";

const settingsSchema = checkSettingsSchema.superRefine((settings, context) => {
  for (const { code, path, message } of checkSettingsFaults(settings)) {
    context.addIssue({ code: "custom", path: path.split("/").slice(1), message, params: { code } });
  }
});

const inputSchema = z.strictObject({ ...commonFields, step_id: name.optional(), checks: settingsSchema.prefault({}) });

/** Looks for outputs that were reported as a success and are of no use: in a whole plan, or in one step of it. */
export async function checkOutputs(input: CheckInput): Promise<CheckResult> {
  const { run: restored, id, fields, call, tries } = readInput(input, inputSchema);
  const { step_id, checks: settings } = fields;
  const run = { ...checkedRun(restored), workflow_id: id ?? restored.brief.external_id ?? restored.head.id };
  if (step_id === undefined) {
    return toResult({
      ...(call ? await judgeRunWithModel({ ...call, run, settings }) : checkRun(run, settings)),
      tries,
    });
  }
  const step = run.steps.find((candidate) => candidate.id === step_id);
  // As a gate, the check must not pass a step that it has not seen.
  if (!step || step.skipped) throw new InputError([stepFault("no_result", step_id, "has no result to check")]);
  return toResult({ ...(await reportOnStep(run, step, settings, call)), tries });
}

async function reportOnStep(
  run: CheckedRun,
  step: CheckedStep,
  settings: CheckSettings,
  call: ModelCall | null,
): Promise<CheckReport> {
  const { goal, risk_level, steps: plan } = run;
  const ruleVerdict = checkStep(step, settings);
  const verdict = call
    ? await judgeStepWithModel({ ...call, goal, risk_level, plan, settings, step, ruleVerdict })
    : ruleVerdict;
  const report = reportFromVerdicts({ ...run, steps: [step] }, [verdict]);
  const spread = new DataFlow(plan).spreads([step.id]).get(step.id);
  if (!isFinding(verdict) || !spread?.affected.length) return report;
  return {
    ...report,
    steps: [{ ...verdict, downstream_impact: spread.affected }],
    cascading_failures: [{ root_step_id: step.id, affected_steps: spread.affected, propagation_path: spread.path }],
  };
}
