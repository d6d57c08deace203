import { checkRun } from "../check/check-run";
import { planSchema } from "../plan/plan";
import type { Decision } from "../run/decision";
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
  recordCheck(decision, checkRun(checkedRun(decision.run), decision.circumstances.policy.checks));
}
