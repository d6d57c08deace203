import pMap from "p-map";
import type { BulkItem, Misfit } from "../../contract/incidents";
import { Refusal } from "../../core/refusal";
import { runIdOf } from "../../core/run/ids";
import { notFound } from "../../core/run/lookup";
import type { Context } from "../http/route";
import { LockedRun } from "../runs/locked-run";
import type { Prefetch } from "../runs/store/load";

/** Leaves most of the pool to the agents. */
const RUNS_AT_ONCE = 6;

export interface Outcomes<Done> {
  done: Done[];
  failed: Misfit[];
}

/** Runs `attempt`, and lists the items as misfits if it is refused. A refused order has written nothing. */
export type Try<Done> = (items: BulkItem[], attempt: () => Promise<Done>) => Promise<void>;

/** Works through the items, in one transaction for each run, so that a bulk decision holds no run up for another. */
export async function inBulk<Done>(
  context: Context,
  items: readonly BulkItem[],
  prefetch: (ids: string[]) => Prefetch,
  work: (locked: LockedRun, items: BulkItem[], tryTo: Try<Done>) => Promise<void>,
): Promise<Outcomes<Done>> {
  const byRun = new Map<string | null, BulkItem[]>();
  for (const item of new Map(items.map((each) => [each.id, each])).values()) {
    const runId = runIdOf(item.id);
    (byRun.get(runId) ?? byRun.set(runId, []).get(runId))?.push(item);
  }

  async function inRun([run_id, own]: [string | null, BulkItem[]]): Promise<Outcomes<Done>> {
    const outcomes: Outcomes<Done> = { done: [], failed: [] };
    const listAsMisfits = (misfits: BulkItem[], error: unknown): void => {
      if (!(error instanceof Refusal)) throw error;
      outcomes.failed.push(...misfits.map(({ id }) => ({ id, run_id, code: error.code, message: error.message })));
    };
    if (run_id === null) {
      for (const item of own) listAsMisfits([item], notFound("item", item.id));
      return outcomes;
    }
    const tryTo: Try<Done> = (tried, attempt) =>
      attempt().then(
        (done) => void outcomes.done.push(done),
        (error: unknown) => listAsMisfits(tried, error),
      );
    await context.database.direct
      .transaction(async (tx) =>
        work(await LockedRun.open(tx, context, run_id, prefetch(own.map(({ id }) => id))), own, tryTo),
      )
      .catch((error: unknown) => listAsMisfits(own, error));
    return outcomes;
  }

  const all = await pMap(byRun, inRun, { concurrency: RUNS_AT_ONCE });
  return { done: all.flatMap(({ done }) => done), failed: all.flatMap(({ failed }) => failed) };
}
