import type { Effect } from "../plan/tool";
import type { Brief } from "../run/state";
import type { Scope } from "./rules";

/** What a rule is held against: a call, or all the calls that a patch touches. */
export interface Subject {
  brief: Pick<Brief, "agent" | "labels">;
  tools: readonly string[];
  effects: readonly Effect[];
}

export function inScope(scope: Scope, { brief, tools, effects }: Subject): boolean {
  return (
    (scope.tools?.some((pattern) => tools.some((tool) => matchesName(pattern, tool))) ?? true) &&
    (scope.effects?.some((effect) => effects.includes(effect)) ?? true) &&
    (scope.agents?.some((pattern) => matchesName(pattern, brief.agent.name)) ?? true) &&
    Object.entries(scope.labels ?? {}).every(([key, value]) => brief.labels[key] === value)
  );
}

/** `*` stands for any characters. Nothing else is special, since tools are named with dots, slashes and brackets. */
export function matchesName(pattern: string, name: string): boolean {
  const [first = "", ...middle] = pattern.split("*");
  const last = middle.pop();
  if (last === undefined) return name === pattern;
  if (!name.startsWith(first)) return false;
  let from = first.length;
  for (const part of middle) {
    const at = name.indexOf(part, from);
    if (at === -1) return false;
    from = at + part.length;
  }
  return name.length - last.length >= from && name.endsWith(last);
}
