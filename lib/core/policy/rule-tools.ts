import { sameJson } from "../json";
import { askAgainWhereChanged } from "../run/change-tools";
import type { Decision } from "../run/decision";
import type { RuledTool } from "../run/state";
import type { ToolEffect } from "./rules";
import { matchesName } from "./scope";

/** Brings the effects that policy gives the run's tools up to date. `called` may be in no catalog. */
export function ruleTools(decision: Decision, called?: string): void {
  const { head, catalog } = decision.run;
  const { tool_effects, version } = decision.circumstances.policy;
  const { present, former, ruled = [] } = catalog;
  if (head.seq === 0 || head.ended || tool_effects.length + ruled.length === 0) return;
  const names = new Set([...present, ...former, ...ruled].map(({ name }) => name).concat(called ?? []));
  const tools = [...names].sort().flatMap((name) => rulingOn(tool_effects, name) ?? []);
  if (sameJson(tools, ruled)) return;
  decision.conclude({ type: "run.tools_ruled", data: { policy_version: version, tools } });
  askAgainWhereChanged(decision, "Policy changed the tool's effect.");
}

export function rulingOn(rules: readonly ToolEffect[], name: string): RuledTool | undefined {
  const rule = rules.find(({ tool }) => matchesName(tool, name));
  return rule && { name, effect: rule.effect, idempotent: rule.idempotent ?? rule.effect === "read" };
}
