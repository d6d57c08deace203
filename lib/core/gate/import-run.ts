import { checkRun } from "../check/check-run";
import { needsReview } from "../check/check-step";
import type { CheckReport } from "../check/report";
import { escalateFindings } from "../escalation/open-held-output";
import { planSchema } from "../plan/plan";
import type { Decision } from "../run/decision";
import { get } from "../run/lookup";
import { toolNamed } from "../run/state";
import type { TraceRun } from "../trace/trace-run";
import { recordCheck } from "./check-afterwards";
import { checkedRun } from "./checked-run";

/** Records a run of a trace as a finished open run, checked by the rules. */
export function importRun(decision: Decision, trace: TraceRun, externalId: string): void {
  const { name, format, goal, tools, messages, calls } = trace;
  const plan = {
    ...planSchema.parse({ goal, open: true, external_id: externalId, labels: { format, trace: name } }),
    tools,
  };
  decision.emit({
    type: "run.created",
    data: { risk: plan.risk_level, open: true, steps: calls.length },
    content: plan,
  });
  if (messages.length > 0) {
    decision.emit({ type: "run.context_added", data: { count: messages.length }, content: { messages } });
  }
  decision.emit({ type: "run.imported", data: { format, calls: calls.length }, content: { calls } });
  const report = checkRun(checkedRun(decision.run), decision.circumstances.policy.checks);
  recordCheck(decision, report);
  // A person who imports a file is shown its findings. Nobody is watching when an agent exports its own trace.
  if (decision.actor.type === "agent") callPerson(decision, report);
}

/** Recording results is opt-in, so a call without one is no reason to. */
function callPerson(decision: Decision, report: CheckReport): void {
  const { run } = decision;
  const steps = report.steps.filter((verdict) => {
    const { unrecorded, definition } = get(run, "steps", verdict.step_id);
    return !unrecorded && needsReview(verdict, { tool: toolNamed(run, definition.tool ?? "") }, run.brief.risk_level);
  });
  if (steps.length > 0) escalateFindings(decision, { ...report, steps });
}
