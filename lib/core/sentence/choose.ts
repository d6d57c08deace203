import { distance } from "fastest-levenshtein";
import type { StepStatus } from "../plan/step";
import type { Tool } from "../plan/tool";
import { allSteps } from "../run/lookup";
import { callableTools } from "../run/prepare-call";
import { isFinished } from "../run/state";
import { clip } from "../text";
import { Names } from "./names";
import { Phrase } from "./phrase";
import { stepsInTrouble } from "./trouble";
import { cite, Unclear } from "./unclear";
import type { Workbench } from "./workbench";

const MOST_LISTED = 8;
const THIS = /^(?:|this|that|it|(?:this|that) (?:step|call|one)|the (?:selected |current )?(?:step|call))$/i;
const TROUBLED = /^the (?:failed|failing|stuck) (?:step|call|one)$/i;

interface Choice {
  /** Why there is a question. */
  problem: string;
  noun: string;
  /** In the order in which they are offered. */
  options: readonly string[];
  /** Where an answer is looked up. By default, among the options. */
  names?: Names<string>;
  label?: (option: string) => string;
}

/** Takes the operator's answer, by name or by its number in the list, or asks for one. */
export function choose(bench: Workbench, { problem, noun, options, names, label = cite }: Choice): string {
  if (options.length === 0) throw new Unclear(problem);
  const listed = options.slice(0, MOST_LISTED);
  for (let answer = bench.choices.shift(); answer !== undefined; answer = bench.choices.shift()) {
    const phrase = Phrase.of(answer)
      .trimmed(/[.!]$/)
      .trimmed(/^(?:please|i mean|in|for) /i)
      .trimmed(/,? (?:please|one)$/i);
    const lookup = names ?? new Names(options, (option) => [option]);
    // A number is a place in the list, unless an option is called so.
    const isPlace = /^\d$/.test(phrase.text) && !options.includes(phrase.text);
    const named = isPlace ? listed.filter((_, index) => index + 1 === Number(phrase.text)) : lookup.matching(phrase);
    const [first, second] = named.length > 1 ? named.filter((name) => options.includes(name)) : named;
    if (first !== undefined && second === undefined) return first;
  }
  const list = listed.map((option, index) => `(${index + 1}) ${label(option)}`).join(", ");
  const more = options.length > listed.length ? `, or one of ${options.length - listed.length} more` : "";
  throw new Unclear(`${problem} Which ${noun} do you mean: ${list}${more}?`, true);
}

/** Whether the words name a step at all, one or several. */
export function namesStep(bench: Workbench, phrase: Phrase): boolean {
  return (phrase.find(THIS) ?? phrase.find(TROUBLED)) !== undefined || bench.stepNames.matching(phrase).length > 0;
}

/** The step that the words name. Where several have that name, only those whose status `fits` the command count. */
export function pickStep(
  bench: Workbench,
  phrase: Phrase | undefined,
  fits: (status: StepStatus) => boolean = (status) => !isFinished(status),
): string {
  const ask = (problem: string, options: string[]): string =>
    choose(bench, { problem, noun: "step", options, names: bench.stepNames, label: (id) => labelOf(bench, id) });
  const fitting = (ids: string[]): string[] => {
    const kept = ids.filter((id) => fits(bench.statusOf(id)));
    return kept.length > 0 ? kept : ids;
  };
  const only = (ids: string[]): string | undefined => (ids.length === 1 ? ids[0] : undefined);

  const pointer = phrase ? (phrase.find(THIS) ?? phrase.find(TROUBLED))?.toLowerCase() : "";
  if (!phrase || pointer !== undefined) {
    const troubled = stepsInTrouble(allSteps(bench.run)).map((step) => step.definition.id);
    const selected = TROUBLED.test(pointer ?? "") ? null : bench.selectedId;
    const problem = `No step is selected, and ${troubled.length > 1 ? "several are" : "none is"} in trouble.`;
    return (bench.lastStepId =
      (pointer === "it" ? bench.lastStepId : undefined) ??
      (selected !== null && bench.run.steps.has(selected) ? selected : undefined) ??
      only(troubled) ??
      ask(problem, troubled.length > 0 ? troubled : fitting(bench.stepIds)));
  }
  const named = fitting(bench.stepNames.matching(phrase));
  return (bench.lastStepId =
    only(named) ??
    named.find((id) => id === bench.selectedId) ??
    (named.length > 0
      ? ask(`${cite(phrase.content)} fits several steps.`, named)
      : ask(`No step is called ${cite(phrase.content)}.`, nearestFirst(phrase, fitting(bench.stepIds)))));
}

export function pickTool(bench: Workbench, phrase: Phrase): Tool {
  const tools = callableTools(bench.run, /^[\w.-]+$/.test(phrase.content) ? phrase.content : undefined);
  const name = pickName(bench, phrase, "tool", [...tools.keys()]);
  return tools.get(name) as Tool;
}

/** The one of `all` that the words name. */
export function pickName(bench: Workbench, phrase: Phrase, noun: string, all: readonly string[]): string {
  const names = new Names(all, (name) => [name]);
  const named = phrase.isEmpty ? all : names.matching(phrase);
  if (named[0] !== undefined && named.length === 1) return named[0];
  const unknown = phrase.isEmpty ? `The run has no ${noun}.` : `The run has no ${noun} ${cite(phrase.content)}.`;
  const problem = named.length === 0 ? unknown : `That fits more than one ${noun}.`;
  return choose(bench, { problem, noun, names, options: named.length > 0 ? named : nearestFirst(phrase, all) });
}

/** Only for the order of a question's options. A name that is merely near is never taken. */
export function nearestFirst({ content }: Phrase, names: readonly string[]): string[] {
  const said = content.slice(0, 32).toLowerCase().replace(/^the /, "");
  return names
    .map((name) => ({ name, far: distance(said, name.slice(0, 32).toLowerCase()) }))
    .sort((left, right) => left.far - right.far)
    .map(({ name }) => name);
}

function labelOf({ run }: Workbench, id: string): string {
  const { title, tool } = run.steps.get(id)?.definition ?? {};
  const detail = title ?? tool;
  return detail === undefined || detail === id ? cite(id) : `${cite(id)} (${clip(detail, 60)})`;
}
