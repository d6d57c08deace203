import { NOT_JUDGED } from "../../lib/core/check/built-in-modes";
import { checkStep } from "../../lib/core/check/check-step";
import { DEFAULT_CHECK_SETTINGS as settings } from "../../lib/core/check/failure-mode";
import { isFinding, type StepVerdict } from "../../lib/core/check/report";
import { checkedRun, checkedStep } from "../../lib/core/gate/checked-run";
import { stringifyJson } from "../../lib/core/json";
import { get } from "../../lib/core/run/lookup";
import { judgeStepWithModel } from "../../lib/procedures/output-check";
import type { CaseOf } from "../case";
import type { Procedure, Score } from "./procedure";

export const check: Procedure<CaseOf<"check">> = {
  rules: (item, run) => scoreVerdict(item, checkStep(checkedStep(run, get(run, "steps", item.step_id)), settings)),
  async model(item, run, call) {
    const step = checkedStep(run, get(run, "steps", item.step_id));
    const { goal, risk_level, steps: plan } = checkedRun(run);
    const ruleVerdict = checkStep(step, settings);
    return scoreVerdict(
      item,
      await judgeStepWithModel({ ...call, goal, risk_level, plan, settings, step, ruleVerdict }),
    );
  },
};

/** An output that the model failed to judge is held, so it counts as flagged, but never as right. */
export function scoreVerdict({ expect }: CaseOf<"check">, verdict: StepVerdict): Score {
  const [flagged, faulty] = [isFinding(verdict), expect === "faulty"];
  const { status, failure_mode, evidence, degradation_details } = verdict;
  return {
    outcome: failure_mode === NOT_JUDGED ? "refused" : flagged === faulty ? "right" : "wrong",
    detail: stringifyJson({ status, failure_mode, evidence, gap: degradation_details?.gap }),
    counts: { caught: flagged && faulty, "false alarms": flagged && !faulty, missed: !flagged && faulty },
  };
}
