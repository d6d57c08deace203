import { SYSTEM } from "../actor";
import { closeEscalation } from "../escalation/close";
import { sameJson } from "../json";
import { riskOfEffect, riskRank, type Tool } from "../plan/tool";
import { catalogFaults } from "../plan/validate";
import { invalid, type Fault } from "../refusal";
import type { Decision } from "./decision";
import { allSteps, get, need } from "./lookup";
import { prepareCall } from "./prepare-call";
import { toolNamed, type Run } from "./state";

export function changeTools(decision: Decision, tools: Tool[]): void {
  decision.refuseIfEnded();
  const { run } = decision;
  if (sameJson(tools, run.catalog.present)) return;
  const faults = [...catalogFaults(tools), ...weakeningFaults(run, tools)];
  if (faults.length > 0) throw invalid("invalid_tools", faults);
  decision.emit({ type: "run.tools_changed", data: { count: tools.length }, content: { tools } });
  askAgainWhereChanged(decision, "The agent changed the tool.");
}

/** An approval is asked for afresh if what it was asked for has changed. */
export function askAgainWhereChanged(decision: Decision, note: string): void {
  const { run } = decision;
  const gated = allSteps(run).filter((step) => step.status === "awaiting_approval");
  const gateIds = gated.map((step) => step.escalation_id ?? "");
  need(run, "escalations", gateIds);
  for (const step of gated) {
    const escalation = get(run, "escalations", step.escalation_id ?? "");
    const { digest, problems } = prepareCall(run, step);
    if (digest === escalation.digest && problems.length === 0) continue;
    closeEscalation(decision, escalation, { action: "settled", by: SYSTEM, note });
  }
}

function weakeningFaults(run: Run, tools: readonly Tool[]): Fault[] {
  const declared = [...run.catalog.present, ...run.catalog.former].map((tool) => tool.name);
  const known = new Set([...declared, ...allSteps(run).map((step) => step.definition.tool)]);
  const asDeclared = { catalog: { ...run.catalog, ruled: [] } };
  return tools.flatMap((tool, index) => {
    if (!known.has(tool.name)) return [];
    const before = toolNamed(asDeclared, tool.name);
    const weakened = {
      effect: riskRank(riskOfEffect(tool.effect)) < riskRank(riskOfEffect(before.effect)),
      idempotent: tool.idempotent && !before.idempotent,
      requires_approval: before.requires_approval === true && tool.requires_approval !== true,
    };
    return (["effect", "idempotent", "requires_approval"] as const)
      .filter((field) => weakened[field])
      .map((field) => ({
        code: "tool_weakened",
        path: `/tools/${index}/${field}`,
        message: `"${tool.name}" has ${field}: ${before[field]} in this run, which cannot become ${tool[field] ?? false}`,
      }));
  });
}
