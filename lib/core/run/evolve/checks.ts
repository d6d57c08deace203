import { isFinding } from "../../check/report";
import { get, needPlan } from "../lookup";
import { talliesOf } from "../tallies";
import { forgetFailures } from "./attempts";
import type { Handlers } from "./handlers";
import { changeStep } from "./steps";

export const checkHandlers: Handlers<"check."> = {
  "check.gated": (run, { data, content: { verdict } }) => {
    const { step_id, attempt_id, then } = data;
    changeStep(run, step_id, { status: then, verdict });
    if (data.counts_as_failure) {
      for (const [id, tally] of talliesOf(run, get(run, "steps", step_id))) {
        run.tallies.set(id, { ...tally, failure_ids: [...tally.failure_ids, attempt_id] });
      }
    } else if (then === "succeeded") {
      forgetFailures(run, step_id);
    }
  },
  "check.reported": (run, { content: { report }, at }) => {
    needPlan(run);
    const { steps, ...overall } = report;
    run.brief = { ...run.brief, last_check: { ...overall, at } };
    for (const verdict of steps) {
      const step = run.steps.get(verdict.step_id);
      const worthKeeping = isFinding(verdict) || verdict.success_criteria !== "none";
      // A held step keeps the verdict that its escalation is about.
      if (step?.status !== "succeeded" || (!worthKeeping && step.verdict === null)) continue;
      changeStep(run, verdict.step_id, { verdict: worthKeeping ? verdict : null });
    }
  },
};
