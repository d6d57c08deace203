import { untriedBranches } from "../dead-end/tree";
import { decisionPoints } from "../plan/graph";
import { allSteps } from "../run/lookup";
import { toolNamed, type Run, type Step } from "../run/state";
import { carryArgs } from "./carry-args";
import { interpret } from "./interpret";
import { asPhrase, quoted } from "./phrase";
import { stepsInTrouble } from "./trouble";
import { Unclear } from "./unclear";

const MOST_SENTENCES = 5;
const MOST_OF_A_KIND = 2;

/** Sentences that give a valid patch for the step, or for the first one in trouble. Each names its step. */
export function suggestSentences(run: Run, stepId?: string | null): string[] {
  const steps = allSteps(run);
  const step = stepId ? run.steps.get(stepId) : stepsInTrouble(steps)[0];
  if (!step || run.head.ended) return [];
  const { id } = step.definition;
  const works = (sentence: string): boolean =>
    !(interpret(run, { sentence, selectedId: null, earlier: [], choices: [] }) instanceof Unclear);
  // An id such as "it" or "if" means something else in a sentence.
  const name = /^(?:it|this|that|output|approval|constraint)$/i.test(id) ? quoted(id) : asPhrase(id);
  const sentences: string[] = [];
  for (const alternatives of candidates(run, steps, step, name)) {
    const found = sentences.length < MOST_SENTENCES ? alternatives.find(works) : undefined;
    if (found !== undefined) sentences.push(found);
  }
  return sentences;
}

/** Of each list, the first that works is offered. */
function candidates(run: Run, steps: Step[], step: Step, name: string): string[][] {
  const { status, definition } = step;
  const branches = otherBranches(run, steps, step).map((branch) => [`take the branch ${asPhrase(branch)}`]);
  if (definition.tool === undefined || status === "dormant" || status === "abandoned") return branches;
  if (status === "skipped") return [[`retry ${name}`]];
  if (status === "succeeded") {
    const undo = toolNamed(run, definition.tool).compensate_with;
    const undoing =
      undo === undefined ? [] : [`add ${asPhrase(undo)} before ${name} with the same arguments; redo ${name}`];
    return [undoing, [`redo ${name}`], ...branches];
  }
  return [
    ...standIns(run, steps, step).map((tool) => [`use ${asPhrase(tool)} instead for ${name}`]),
    ...branches,
    status === "held" ? [`accept ${name}`] : [],
    // A call that may have taken effect is not one to repeat on a hint.
    status === "failed" && !step.outcome_unknown ? [`retry ${name}`] : [],
    [`skip ${name}`, `skip ${name} and everything after it`],
    status === "pending" ? [`require approval for ${name}`] : [],
  ];
}

/** Tools of the same effect that take all the step's arguments, have no other job in the plan, and undo nothing. */
function standIns(run: Run, steps: Step[], { definition: { tool = "", args }, outcome_unknown }: Step): string[] {
  if (outcome_unknown) return [];
  const old = toolNamed(run, tool);
  const busy = new Set([
    ...steps.map((step) => step.definition.tool),
    ...run.catalog.present.map((other) => other.compensate_with),
  ]);
  const size = Object.keys(args).length;
  return run.catalog.present
    .filter((other) => other.effect === old.effect && !busy.has(other.name))
    .filter((other) => Object.keys(carryArgs(args, old, other)).length === size)
    .slice(0, MOST_OF_A_KIND)
    .map((other) => other.name);
}

function otherBranches(run: Run, steps: Step[], step: Step): string[] {
  const { branch = "", branches } = step.definition;
  if (step.status === "dormant" || step.status === "abandoned") return [branch];
  const point = branches
    ? step
    : run.steps.get(decisionPoints(steps.map((other) => other.definition)).get(branch) ?? "");
  return point ? untriedBranches(point).slice(0, MOST_OF_A_KIND) : [];
}
