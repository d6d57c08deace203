import { stringifyJson } from "@/lib/core/json";
import type { StepDefinition } from "@/lib/core/plan/step";
import type { GraphStep } from "./graph-step";

const texts = new WeakMap<StepDefinition, string>();

/** The ids of the steps that have every word in their name, tool, branch, arguments or state. */
export function search(steps: GraphStep[], query: string): string[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0) return [];
  return steps
    .filter(({ definition, caption, note = "" }) => {
      const state = `${caption} ${note}`.toLowerCase();
      return words.every((word) => state.includes(word) || textOf(definition).includes(word));
    })
    .map(({ definition }) => definition.id);
}

function textOf(step: StepDefinition): string {
  let text = texts.get(step);
  if (text === undefined) {
    text = [step.id, step.title, step.tool, step.branch, stringifyJson(step.args)].join(" ").toLowerCase();
    texts.set(step, text);
  }
  return text;
}
