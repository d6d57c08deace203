import { Refusal } from "../refusal";
import { clip } from "../text";
import type { Collection, Records, Run, Step } from "./state";

export type Wanted = { plan?: boolean } & { [C in Collection]?: readonly string[] };

/**
 * The core needs more of the run than it was given. The caller loads what is wanted and decides again, so a command
 * reads only what it touches, and no loader has to foresee the rules.
 */
export class NotLoaded extends Error {
  constructor(readonly wanted: Wanted) {
    super("Part of the run is not loaded");
  }
}

export function absenceKey(collection: Collection, id: string): string {
  return `${collection} ${id}`;
}

/** Asks for many records at once, where looking them up one by one would load them one by one. */
export function need(run: Run, collection: Collection, ids: readonly string[]): void {
  const { part } = run;
  if (!part || (collection === "steps" && part.plan)) return;
  const missing = ids.filter((id) => !run[collection].has(id) && !part.absent.has(absenceKey(collection, id)));
  if (missing.length > 0) throw new NotLoaded({ [collection]: missing });
}

export function find<C extends Collection>(run: Run, collection: C, id: string): Records[C] | undefined {
  const records = run[collection] as Map<string, Records[C]>;
  if (!records.has(id)) need(run, collection, [id]);
  return records.get(id);
}

const NOUNS = { steps: "step", attempts: "attempt", escalations: "escalation", patches: "patch", tallies: "tally" };

export function get<C extends Collection>(run: Run, collection: C, id: string): Records[C] {
  const record = find(run, collection, id);
  if (!record) throw notFound(NOUNS[collection], id);
  return record;
}

export function getAll<C extends Collection>(run: Run, collection: C, ids: readonly string[]): Records[C][] {
  need(run, collection, ids);
  return ids.map((id) => get(run, collection, id));
}

export function notFound(noun: string, id: string): Refusal {
  return new Refusal("not_found", "not_found", `There is no ${noun} "${clip(id, 100)}"`);
}

export function needPlan(run: Run): void {
  if (run.part && !run.part.plan) throw new NotLoaded({ plan: true });
}

/** Every step, in the order of its creation. */
export function allSteps(run: Run): Step[] {
  needPlan(run);
  return [...run.steps.values()].sort((left, right) => left.position - right.position);
}
