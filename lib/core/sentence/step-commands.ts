import { closure, decisionPoints } from "../plan/graph";
import { sourcesOf } from "../plan/references";
import { allSteps } from "../run/lookup";
import { isFinished } from "../run/state";
import { count, listOf } from "../text";
import { namesStep, pickName, pickStep } from "./choose";
import type { Phrase } from "./phrase";
import { cite, Unclear } from "./unclear";
import type { Workbench } from "./workbench";

const AND_WHAT_FOLLOWS =
  /,? and (?:everything|all|what|all that|the steps) (?:after|follows?|that follows?|(?:that )?depends? on)(?: it)?$/i;
const MOST_STEPS = 50;

export function skip(bench: Workbench, rest: Phrase): string {
  const named = rest.without(AND_WHAT_FOLLOWS);
  const ids = stepsIn(bench, named ?? rest).map((name) => pickStep(bench, name));
  for (const id of ids) bench.drop(id);
  const phrase = `drop ${listOf(ids.map(cite))}`;
  if (!named) return phrase;
  const reached = closure(ids, (id) => bench.run.steps.get(id)?.dependants);
  const following = new Set([...reached].filter((id) => !ids.includes(id)));
  bench.take(({ operation, target_step_id }) => operation !== "GUIDE" && following.has(target_step_id ?? ""));
  for (const id of following) bench.add({ operation: "DELETE", target_step_id: id });
  return following.size > 0 ? `${phrase} and the ${count(following.size, "step")} after it` : phrase;
}

export function retry(bench: Workbench, rest: Phrase): string {
  const ids = stepsIn(bench, rest).map((name) => pickStep(bench, name, (status) => status === "failed"));
  for (const id of ids) bench.add({ operation: "RETRY", target_step_id: bench.step(id).id });
  return `retry ${listOf(ids.map(cite))}`;
}

export function redo(bench: Workbench, rest: Phrase): string {
  const ids = stepsIn(bench, rest).map((name) => pickStep(bench, name, (status) => status === "succeeded"));
  for (const id of ids) {
    const rollback = bench.statusOf(id) === "succeeded";
    bench.add({ operation: "RETRY", target_step_id: bench.step(id).id, ...(rollback && { rollback }) });
  }
  return `redo ${listOf(ids.map(cite))}`;
}

export function accept(bench: Workbench, rest: Phrase): string {
  const id = pickStep(bench, rest, (status) => status === "held");
  bench.add({ operation: "ACCEPT", target_step_id: id });
  return `accept the output of ${cite(id)}`;
}

export function requireApproval(bench: Workbench, rest: Phrase): string {
  const ids = stepsIn(bench, rest).map((name) => pickStep(bench, name));
  for (const id of ids) bench.change(id, { requires_approval: true });
  return `require approval for ${listOf(ids.map(cite))}`;
}

export function dropApproval(bench: Workbench, rest: Phrase): string {
  const step = bench.step(pickStep(bench, rest));
  const tool = bench.toolOf(step);
  if (tool.requires_approval)
    throw new Unclear(`Every call of ${tool.name} needs approval, and no patch can change that.`);
  if (!step.requires_approval) throw new Unclear(`${cite(step.id)} needs no approval as it is.`);
  bench.change(step.id, { requires_approval: false });
  return `let ${cite(step.id)} run without approval`;
}

/** `A after B`, `A before B` or `A again`. */
export function move(bench: Workbench, rest: Phrase): string {
  const again = rest.without(/(?:^| )again$/i);
  if (again) return redo(bench, again);
  const splits = rest.splits(/ (?:after|before) /);
  const [left, right, side] =
    splits.find(([one, other]) => namesStep(bench, one) && namesStep(bench, other)) ?? splits[0] ?? [];
  if (!left || !right) throw new Unclear("Say where the step goes: “run STEP after STEP”, or “before STEP”.");
  const [moved, anchor] = [
    pickStep(bench, left),
    pickStep(bench, right, (status) => side === "after" || !isFinished(status)),
  ];
  if (moved === anchor) throw new Unclear(`Both names mean ${cite(moved)}.`);
  const [first, second] =
    side === "after" ? [bench.step(anchor), bench.step(moved)] : [bench.step(moved), bench.step(anchor)];
  if (sourcesOf(first.args).includes(second.id) && !bench.run.head.open) {
    throw new Unclear(`${cite(first.id)} reads the output of ${cite(second.id)}, so it cannot come first.`);
  }
  if (first.depends_on.includes(second.id)) {
    // They change places: the one that now leads waits for what the other waited for.
    const inherited = [...second.depends_on, ...sourcesOf(second.args)];
    const depends_on = [...new Set(first.depends_on.flatMap((id) => (id === second.id ? inherited : id)))];
    bench.change(first.id, { depends_on });
  }
  bench.change(second.id, { depends_on: [...new Set([...second.depends_on, first.id])] });
  bench.lastStepId = moved;
  return `run ${cite(moved)} ${side} ${cite(anchor)}`;
}

/** Branch names are unique in a run, so the name alone gives the decision point. */
export function takeBranch(bench: Workbench, rest: Phrase): string {
  const points = decisionPoints(allSteps(bench.run).map((step) => step.definition));
  const said = rest
    .trimmed(/^(?:the )?branch(?: |$)/i)
    .trimmed(/ instead$/i)
    .trimmed(/ branch$/i);
  const untaken = [...points].filter(([branch, id]) => bench.run.steps.get(id)?.live_branch !== branch);
  const isOther = said.find(/^(?:the |an)other$/i) !== undefined;
  const branch = pickName(bench, isOther ? said.trimmed(/^.+/) : said, "branch", [
    ...new Map(isOther ? untaken : points).keys(),
  ]);
  const id = (bench.lastStepId = points.get(branch) ?? "");
  bench.add({ operation: "SWITCH_BRANCH", target_step_id: id, branch });
  return `take the branch ${cite(branch)} at ${cite(id)}`;
}

/** "A, B and C", unless all of that is the name of one step. */
function stepsIn(bench: Workbench, phrase: Phrase): Phrase[] {
  const isOne = phrase.isEmpty || bench.stepNames.exactly(phrase).length > 0;
  const names = isOne ? [phrase] : phrase.parts(/,? and |, ?/);
  if (names.length > MOST_STEPS) throw new Unclear(`One command names at most ${MOST_STEPS} steps.`);
  return names.length > 0 ? names : [phrase];
}
