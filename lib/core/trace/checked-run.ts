import type { CheckedRun } from "../check/checked-step";
import { inferReads } from "../check/infer-reads";
import { toolInputSchema } from "../plan/tool";
import type { TraceRun } from "./trace-run";

/** A tool that the trace does not describe gets the defaults of any tool with no declared effect. */
export function checkedRunOf(run: TraceRun): CheckedRun {
  const tools = new Map(run.tools.map((tool) => [tool.name, tool]));
  const reads = inferReads(run.calls);
  const steps = run.calls.map(({ id, tool: name, args, output, error }, index) => {
    const tool = tools.get(name) ?? toolInputSchema.parse({ name });
    tools.set(name, tool);
    return { id, name, tool, args, output, error, reads: reads[index] ?? [] };
  });
  return { workflow_id: run.name, goal: run.goal, risk_level: "low", steps };
}
