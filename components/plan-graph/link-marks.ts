import type { RunView } from "@/lib/contract/runs";
import type { StepChange } from "@/lib/core/patch/patch";
import type { StepDefinition } from "@/lib/core/plan/step";
import { clip } from "@/lib/core/text";
import { doubtOn } from "../check/doubt";
import { deadBranches } from "../dead-end/dead-branches";
import type { GraphStep } from "./graph-step";
import { keyOf, linksOf, readsOf, type Link } from "./links";

const MOST_INFERRED_EACH = 8;
const LONGEST_NAME = 18;

/** The links along which an output that is in doubt reaches later steps. */
export function spreadMarks(run: RunView): Link[] {
  const spreads = new Map(
    run.steps.flatMap((step) => {
      const doubt = doubtOn(step);
      return doubt ? [[step.id, doubt.downstream_impact] as const] : [];
    }),
  );
  if (run.open) return inferredSpread(run, spreads);
  const reached = new Set([...spreads].flatMap(([id, spread]) => [id, ...spread]));
  return run.steps
    .filter(({ id }) => reached.has(id))
    .flatMap((step) => readsOf(step).map((from): Link => ({ from, to: step.id, kind: "spread" })))
    .filter(({ from }) => reached.has(from));
}

/** An open run declares no data links. The check names one path of each cascade; the rest are drawn from its root. */
function inferredSpread({ steps, last_check }: RunView, spreads: Map<string, string[]>): Link[] {
  const failed = new Set(steps.filter(({ status }) => status === "failed").map(({ id }) => id));
  const cascades = last_check?.cascading_failures ?? [];
  const paths = new Map(cascades.map((each) => [each.root_step_id, each.propagation_path]));
  const fromFailures = cascades.filter((each) => failed.has(each.root_step_id));
  return [...spreads, ...fromFailures.map((each) => [each.root_step_id, each.affected_steps] as const)].flatMap(
    ([root, spread]) => {
      const path = paths.get(root) ?? [];
      return spread
        .slice(0, MOST_INFERRED_EACH)
        .map((to): Link => ({ from: path[path.indexOf(to) - 1] ?? root, to, kind: "spread" }));
    },
  );
}

/** The branches that the run has left, and those that it took in their place. */
export function branchMarks(run: RunView): Link[] {
  if (run.open) return resumptions(run);
  if (!run.steps.some(({ branches }) => branches)) return [];
  const byId = new Map(run.steps.map((step) => [step.id, step]));
  const dead = deadBranches(run, run.backtracks);
  return linksOf(run.steps, false).flatMap((link): Link[] => {
    const [point, first] = [byId.get(link.from), byId.get(link.to)];
    if (link.kind !== "branch" || !point || first?.branch === undefined) return [];
    const name = clip(first.branch, LONGEST_NAME);
    const isLive = first.branch === point.live_branch;
    if (isLive ? point.status === "abandoned" : point.tried_branches.includes(first.branch))
      return [{ ...link, kind: "left", label: `${name}: ${dead.has(first.branch) ? "dead end" : "left"}` }];
    return isLive && point.tried_branches.length > 0 ? [{ ...link, kind: "taken", label: `${name}: taken` }] : [];
  });
}

/** In an open run, the calls that were given up hang from the one that it went back to, beside the call that came next. */
function resumptions({ steps, backtracks }: RunView): Link[] {
  return backtracks.flatMap(({ status, backtrack_target_step_id: from, abandoned_step_ids: ids, ...route }): Link[] => {
    const [first] = ids;
    if (status !== "applied" || from === null || first === undefined) return [];
    const next = steps[steps.findIndex(({ id }) => id === ids.at(-1)) + 1];
    const label = `${clip(route.alternative_branch_id ?? "", LONGEST_NAME)}: taken`;
    const died: Link = { from, to: first, kind: "left", label: "dead end" };
    return next ? [died, { from, to: next.id, kind: "taken", label }] : [died];
  });
}

/** The links into a step that a patch adds or takes away. */
export function changeMarks({ step_id: to, before, after }: StepChange): Link[] {
  const needs = (step: StepDefinition | null): Set<string> => new Set(step && [...step.depends_on, ...readsOf(step)]);
  const [old, now] = [needs(before), needs(after)];
  return [
    ...[...now].filter((from) => !old.has(from)).map((from): Link => ({ from, to, kind: "added" })),
    ...[...old].filter((from) => !now.has(from)).map((from): Link => ({ from, to, kind: "removed" })),
  ];
}

/** The links among some steps, with their marks. */
export function linksAmong(steps: GraphStep[], open: boolean): Link[] {
  const definitions = steps.map((step) => step.definition);
  return withMarks(linksOf(definitions, open), steps);
}

/** The call that a backtrack led to no longer follows the dead end. */
export function withMarks(links: Link[], steps: GraphStep[]): Link[] {
  if (!steps.some((step) => step.marks)) return links;
  const drawn = new Set(steps.map((step) => step.definition.id));
  const marks = steps.flatMap((step) => step.marks ?? []).filter(({ from }) => drawn.has(from));
  const resumed = new Set(marks.filter(({ kind }) => kind === "taken").map(({ to }) => to));
  const kept = links.filter(({ kind, to }) => kind !== "sequence" || !resumed.has(to));
  const byEnds = new Map(kept.map((link) => [keyOf(link), link]));
  for (const mark of marks) {
    const aside = mark.kind === "spread" || mark.kind === "removed";
    byEnds.set(keyOf(mark), { ...(byEnds.get(keyOf(mark)) ?? { aside }), ...mark });
  }
  return [...byEnds.values()];
}
