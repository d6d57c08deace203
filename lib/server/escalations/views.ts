import type { EscalationView } from "../../contract/escalations";
import type { Escalation } from "../../core/escalation/escalation";
import { parseJson } from "../../core/json";
import { get } from "../../core/run/lookup";
import type { Brief, Run } from "../../core/run/state";

export function escalationView(run: Run, id: string): EscalationView {
  return { ...get(run, "escalations", id), run_id: run.head.id, agent_name: run.brief.agent.name };
}

export function storedEscalationView(state: string, runId: string, { agent }: Brief): EscalationView {
  return { ...parseJson<Escalation>(state), run_id: runId, agent_name: agent.name };
}

/** Comments are among people. A gate's rules would show an agent what to steer around. */
export function asAgentsSee(view: EscalationView): EscalationView {
  return { ...view, comments: [], gate: null };
}
