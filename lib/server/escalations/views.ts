import type { EscalationView } from "../../contract/escalations";
import { get } from "../../core/run/lookup";
import type { Run } from "../../core/run/state";

export function escalationView(run: Run, id: string): EscalationView {
  return { ...get(run, "escalations", id), run_id: run.head.id, agent_name: run.brief.agent.name };
}
