import type { CheckedStep } from "./checked-step";

/** The ids that the lists of one report may hold in all. Thousands of failures above one long chain would name millions. */
const MOST_IDS = 100_000;
const FEWEST_EACH = 10;

export interface Spread {
  /** Nearest first. */
  affected: string[];
  /** From the source to the farthest of `affected`. */
  path: string[];
  complete: boolean;
}

export class DataFlow {
  private readonly readers = new Map<string, string[]>();

  constructor(steps: readonly Pick<CheckedStep, "id" | "reads">[]) {
    for (const { id } of steps) this.readers.set(id, []);
    for (const { id, reads } of steps) {
      for (const source of new Set(reads)) if (source !== id) this.readers.get(source)?.push(id);
    }
  }

  /** Every step that used the output of one of `sources`, directly or not. */
  below(sources: readonly string[]): Set<string> {
    const found = new Set(sources.flatMap((id) => this.readers.get(id) ?? []));
    for (const id of found) for (const reader of this.readers.get(id) ?? []) found.add(reader);
    return found;
  }

  spreads(sources: readonly string[]): Map<string, Spread> {
    const most = Math.max(FEWEST_EACH, Math.floor(MOST_IDS / sources.length));
    return new Map(sources.map((source) => [source, this.spread(source, most)]));
  }

  private spread(source: string, most: number): Spread {
    const cameFrom = new Map<string, string | undefined>([[source, undefined]]);
    let complete = true;
    search: for (const id of cameFrom.keys()) {
      for (const reader of this.readers.get(id) ?? []) {
        if (cameFrom.has(reader)) continue;
        complete = cameFrom.size <= most;
        if (!complete) break search;
        cameFrom.set(reader, id);
      }
    }
    const affected = [...cameFrom.keys()].slice(1);
    const path: string[] = [];
    for (let id = affected.at(-1); id !== undefined; id = cameFrom.get(id)) path.push(id);
    return { affected, path: path.reverse(), complete };
  }
}
