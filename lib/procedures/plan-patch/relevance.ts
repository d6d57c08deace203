import { stringifyJson } from "../../core/json";
import type { Patch } from "../../core/patch/patch";
import type { Tool } from "../../core/plan/tool";
import { allSteps } from "../../core/run/lookup";
import { toolNamed, type Run, type Step } from "../../core/run/state";
import { stepsInTrouble } from "../../core/sentence/trouble";
import { wordsOf } from "../../core/sentence/words";

const MOST_IN_TROUBLE = 3;
const MOST_MATCHES = 6;
const MOST_NEIGHBOURS = 3;
const SEARCHED_LENGTH = 400;

/** The steps that the override is likely to be about, and then all others, each list in the order of its claim. */
export function rankSteps(run: Run, patch: Patch): { focus: Step[]; others: Step[] } {
  // In an open run, the newest calls matter most.
  const steps = run.head.open ? allSteps(run).reverse() : allSteps(run);
  const named = (ids: readonly (string | null | undefined)[]): Step[] =>
    ids.flatMap((id) => run.steps.get(id ?? "") ?? []);
  const troubled = stepsInTrouble(steps);
  const matching = byMatch(steps, patch, ({ definition: { id, title, tool, args } }) =>
    [id, title, tool, stringifyJson(args).slice(0, SEARCHED_LENGTH)].join(" "),
  );
  const focus = new Set([
    ...named([patch.step_id]),
    ...matching.slice(0, 2),
    ...troubled.slice(0, MOST_IN_TROUBLE),
    ...matching.slice(0, MOST_MATCHES),
    ...named(patch.patch_operations.slice(0, MOST_MATCHES).map((operation) => operation.target_step_id)),
  ]);
  const neighbours = [...focus].flatMap(({ dependencies, dependants }) =>
    named([...dependencies.slice(0, MOST_NEIGHBOURS), ...dependants.slice(0, MOST_NEIGHBOURS)]),
  );
  const others = new Set([...neighbours, ...troubled, ...matching, ...steps]);
  return { focus: [...focus], others: [...others].filter((step) => !focus.has(step)) };
}

/** The catalog, with the tools that the operator names and those of the `focus` steps first. */
export function rankTools(run: Run, patch: Patch, focus: readonly Step[]): Tool[] {
  const { present } = run.catalog;
  const used = focus.map(({ definition }) => toolNamed(run, definition.tool ?? ""));
  const undoing = used.map((tool) => toolNamed(run, tool.compensate_with ?? ""));
  const named = byMatch(present, patch, (tool) => tool.name);
  const described = byMatch(present, patch, (tool) => (tool.description ?? "").slice(0, SEARCHED_LENGTH));
  const offered = new Set(present);
  const ranked = new Set([...named.slice(0, 2), ...used, ...undoing, ...named, ...described, ...present]);
  return [...ranked].filter((tool) => offered.has(tool));
}

/** The items that share words with the operator's, best first. A word counts for more, the fewer items have it. */
function byMatch<T>(items: readonly T[], patch: Patch, textOf: (item: T) => string): T[] {
  const said = [patch.instruction, patch.notes, ...patch.clarifications.map(({ answer }) => answer)];
  const wanted = new Set(stemsOf(said.join(" ")));
  const shared = items.map((item) => [...new Set(stemsOf(textOf(item)))].filter((word) => wanted.has(word)));
  const holders = new Map<string, number>();
  for (const word of shared.flat()) holders.set(word, (holders.get(word) ?? 0) + 1);
  const weight = (word: string): number => Math.log(items.length / (holders.get(word) ?? 1));
  return items
    .map((item, index) => ({ item, score: shared[index]?.reduce((sum, word) => sum + weight(word), 0) ?? 0 }))
    .filter(({ score }) => score > 0)
    .sort((left, right) => right.score - left.score)
    .map(({ item }) => item);
}

const FILLERS = new Set(["the", "a", "an", "to", "of", "in", "for", "and", "it", "is", "with"]);

function stemsOf(text: string): string[] {
  return wordsOf(text).flatMap((word) => (FILLERS.has(word) ? [] : word.replace(/(?<=...)s$/, "")));
}
