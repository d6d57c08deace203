import { clip, count } from "@/lib/core/text";
import { STEP_STATUS } from "../ui/looks";
import { inTrouble, titleOf, type GraphStep } from "./graph-step";
import { keyOf, linksInto, linksOutOf, type Link } from "./links";

const FEWEST_IN_A_FOLD = 4;
/** Up to so many steps that lead straight to a trouble stay in sight beside it. */
const MOST_CAUSES = 3;
/** No step's id holds a control character. */
const MARK = "\0";

/** The steps of each stretch that is folded up. */
export type Folds = readonly (readonly string[])[];
export const NO_FOLDS: Folds = [];

export interface Picture {
  steps: GraphStep[];
  links: Link[];
}

/** A fold goes by its first step. Undefined for the id of a step. */
export function firstInFold(id: string): string | undefined {
  return id.startsWith(MARK) ? id.slice(MARK.length) : undefined;
}

/** It is over, and there is nothing to say about it. */
export function isQuiet({ definition, look, marks }: GraphStep): boolean {
  return (look === STEP_STATUS.succeeded || look === STEP_STATUS.skipped) && !marks && !definition.branches;
}

/**
 * The finished stretches among the steps that `may` be folded. Each is unbroken in an order that respects the links,
 * so no path leaves a fold and comes back into it.
 */
export function foldsOf({ steps, links }: Picture, may: (id: string) => boolean): Folds {
  const foldable = new Set(
    steps.flatMap((step) => (isQuiet(step) && may(step.definition.id) ? step.definition.id : [])),
  );
  if (foldable.size < FEWEST_IN_A_FOLD) return NO_FOLDS;
  const into = linksInto(links);
  for (const { definition } of steps.filter(inTrouble)) {
    const causes = into.get(definition.id) ?? [];
    if (causes.length <= MOST_CAUSES) for (const { from } of causes) foldable.delete(from);
  }

  const outOf = linksOutOf(links);
  const unmet = new Map(steps.map(({ definition: { id } }) => [id, into.get(id)?.length ?? 0]));
  const ready = { quiet: [] as string[], others: [] as string[] };
  const release = (id: string): unknown => ready[foldable.has(id) ? "quiet" : "others"].push(id);
  function takeAll(kind: keyof typeof ready): string[] {
    for (const id of ready[kind]) {
      for (const { to: later } of outOf.get(id) ?? [])
        if (unmet.set(later, (unmet.get(later) ?? 0) - 1).get(later) === 0) release(later);
    }
    return ready[kind].splice(0);
  }

  for (const [id, waits] of unmet) if (waits === 0) release(id);
  const folds: string[][] = [];
  while (ready.quiet.length + ready.others.length > 0) {
    const stretch = takeAll("quiet");
    if (stretch.length >= FEWEST_IN_A_FOLD) folds.push(stretch);
    takeAll("others");
  }
  return folds.length > 0 ? folds : NO_FOLDS;
}

/** The picture with one node in the place of each fold. */
export function folded(picture: Picture, folds: Folds, open: boolean): Picture {
  if (folds.length === 0) return picture;
  const foldOf = new Map<string, string>();
  for (const ids of folds) {
    const fold = MARK + ids[0];
    for (const id of ids) foldOf.set(id, fold);
  }

  const groups = new Map<string, GraphStep[]>();
  for (const step of picture.steps) {
    const id = foldOf.get(step.definition.id) ?? step.definition.id;
    (groups.get(id) ?? groups.set(id, []).get(id))?.push(step);
  }
  const links = new Map<string, Link>();
  for (const link of picture.links) {
    const ends = { from: foldOf.get(link.from) ?? link.from, to: foldOf.get(link.to) ?? link.to };
    if (ends.from === ends.to) continue;
    const other = links.get(keyOf(ends));
    const stronger = other && other.kind !== "order" && link.kind !== "spread" ? other : link;
    links.set(keyOf(ends), { ...stronger, ...ends, aside: link.aside && (other ? other.aside : true) });
  }
  return {
    steps: [...groups].flatMap(([id, steps]) => (firstInFold(id) === undefined ? steps : foldStep(id, steps, open))),
    links: [...links.values()],
  };
}

/** A step that stirs after it was folded gives the fold its look, so that no trouble is hidden. */
function foldStep(id: string, steps: GraphStep[], open: boolean): GraphStep {
  const stirred = steps.find(inTrouble) ?? steps.find((step) => !isQuiet(step));
  const named = stirred ? [stirred] : [steps[0], steps.at(-1)];
  return {
    definition: { id, title: count(steps.length, stirred ? "step" : "finished step"), args: {}, depends_on: [] },
    look: stirred?.look ?? STEP_STATUS.succeeded,
    caption: stirred?.caption ?? "Folded",
    weight: stirred ? "strong" : "normal",
    note: named.flatMap((step) => (step ? clip(titleOf(step.definition, open), 60) : [])).join(" … "),
    folded: steps,
  };
}
