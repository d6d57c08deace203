import { distance } from "fastest-levenshtein";
import { stringifyJson } from "../../core/json";
import type { Patch } from "../../core/patch/patch";
import type { Tool } from "../../core/plan/tool";
import { allSteps } from "../../core/run/lookup";
import { isFinished, toolNamed, type Run, type Step } from "../../core/run/state";
import { stepsInTrouble } from "../../core/sentence/trouble";
import { wordsOf } from "../../core/sentence/words";

const MOST_IN_TROUBLE = 3;
const MOST_MATCHES = 6;
const MOST_NEIGHBOURS = 3;
const MOST_CLOSEST = 3;
const NEARLY = 0.75;
const LONG_WORD = /^\p{L}{4,30}$/u;
const MOST_INEXACT = 20;
const LARGE_PLAN = 80;
const AT_AN_END = 3;
const SEARCHED_LENGTH = 400;

/**
 * The steps that the override is likely to be about, and then the others worth showing, each list in the order of its claim.
 * `closest` are the few whose claim stands out.
 */
export function rankSteps(run: Run, patch: Patch): { closest: Step[]; focus: Step[]; others: Step[] } {
  // In an open run, the newest calls matter most.
  const steps = run.head.open ? allSteps(run).reverse() : allSteps(run);
  const named = (ids: readonly (string | null | undefined)[]): Step[] =>
    ids.flatMap((id) => run.steps.get(id ?? "") ?? []);
  const troubled = stepsInTrouble(steps);
  const scored = scoreByMatch(steps, patch, ({ definition: { id, title, tool, args } }) =>
    [id, title, tool, stringifyJson(args).slice(0, SEARCHED_LENGTH)].join(" "),
  );
  const matching = scored.map(({ item }) => item);
  const best = scored.filter(({ score }) => score >= NEARLY * (scored[0]?.score ?? 0)).map(({ item }) => item);
  const closest = [named([patch.step_id]), best, troubled].find(({ length }) => length > 0 && length <= MOST_CLOSEST);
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
  const unfinished = steps.filter(({ status }) => !isFinished(status));
  // A large plan cannot be shown whole, and a stretch from its middle would only be noise.
  const rest =
    steps.length <= LARGE_PLAN
      ? [...troubled, ...matching, ...steps]
      : [...matching.slice(0, 2 * MOST_MATCHES), ...unfinished.slice(0, AT_AN_END), ...steps.slice(-AT_AN_END)];
  const others = new Set([...neighbours, ...rest]);
  return { closest: closest ?? [], focus: [...focus], others: [...others].filter((step) => !focus.has(step)) };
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

function byMatch<T>(items: readonly T[], patch: Patch, textOf: (item: T) => string): T[] {
  return scoreByMatch(items, patch, textOf).map(({ item }) => item);
}

/** The items that share words with the operator's, best first. A word counts for more, the fewer items have it. */
function scoreByMatch<T>(items: readonly T[], patch: Patch, textOf: (item: T) => string): { item: T; score: number }[] {
  const said = [patch.instruction, patch.notes, ...patch.clarifications.map(({ answer }) => answer)];
  const saidAs = wordMatcher(stemsOf(said.join(" ")));
  const shared = items.map((item) => [...new Set(stemsOf(textOf(item)).flatMap(saidAs))]);
  const holders = new Map<string, number>();
  for (const word of shared.flat()) holders.set(word, (holders.get(word) ?? 0) + 1);
  const weight = (word: string): number => Math.log(items.length / (holders.get(word) ?? 1));
  return items
    .map((item, index) => ({ item, score: shared[index]?.reduce((sum, word) => sum + weight(word), 0) ?? 0 }))
    .filter(({ score }) => score > 0)
    .sort((left, right) => right.score - left.score);
}

/** Finds the operator's word for one of the plan's: the same, or one that differs by a slip or an ending. */
function wordMatcher(said: readonly string[]): (word: string) => string | [] {
  const found = new Map<string, string | []>(said.map((word) => [word, word]));
  const inexact = [...found.keys()].filter((word) => LONG_WORD.test(word)).slice(0, MOST_INEXACT);
  const isLike = (word: string, other: string): boolean =>
    word.slice(0, 5) === other.slice(0, 5) ||
    distance(word, other) <= (word.length < 8 ? 1 : 2) ||
    sorted(word) === sorted(other);
  return (word) => {
    if (!found.has(word)) found.set(word, (LONG_WORD.test(word) && inexact.find((other) => isLike(word, other))) || []);
    return found.get(word) ?? [];
  };
}

function sorted(word: string): string {
  return [...word].sort().join("");
}

const FILLERS = new Set(["the", "a", "an", "to", "of", "in", "for", "and", "it", "is", "with"]);

function stemsOf(text: string): string[] {
  return wordsOf(text).flatMap((word) => (FILLERS.has(word) ? [] : word.replace(/(?<=...)s$/, "")));
}
