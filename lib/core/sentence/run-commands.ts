import { pickName } from "./choose";
import type { Phrase } from "./phrase";
import { cite, Unclear } from "./unclear";
import type { Workbench } from "./workbench";

export function setGoal(bench: Workbench, rest: Phrase): string {
  const goal = textOf(rest, "change the goal to TEXT");
  bench.take(({ operation }) => operation === "SET_GOAL");
  bench.add({ operation: "SET_GOAL", goal });
  return `change the goal to ${cite(goal)}`;
}

export function addConstraint(bench: Workbench, rest: Phrase): string {
  const constraint = textOf(rest, "add the constraint TEXT");
  setConstraints(bench, [...new Set([...bench.constraints, constraint])]);
  return `add the constraint ${cite(constraint)}`;
}

/** By some of its words, or by its number. */
export function dropConstraint(bench: Workbench, rest: Phrase): string {
  const { constraints } = bench;
  const numbered = /^\d+$/.test(rest.text) ? constraints[Number(rest.text) - 1] : undefined;
  const constraint = numbered ?? pickName(bench, rest.trimmed(/^(?:about|on) /i), "constraint", constraints);
  setConstraints(
    bench,
    constraints.filter((other) => other !== constraint),
  );
  return `drop the constraint ${cite(constraint)}`;
}

export function tell(bench: Workbench, rest: Phrase): string {
  const text = textOf(rest, "tell the agent TEXT");
  bench.add({ operation: "GUIDE", text, ...(bench.selectedId !== null && { target_step_id: bench.selectedId }) });
  return `tell the agent ${cite(text)}`;
}

export function startOver(bench: Workbench): undefined {
  bench.clear();
}

function setConstraints(bench: Workbench, constraints: string[]): void {
  bench.take(({ operation }) => operation === "SET_CONSTRAINTS");
  bench.add({ operation: "SET_CONSTRAINTS", constraints });
}

function textOf({ content }: Phrase, form: string): string {
  if (content.trim() === "") throw new Unclear(`The text is missing: ${cite(form)}.`);
  return content;
}
