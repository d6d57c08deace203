import QuickLRU from "quick-lru";
import { invalid } from "../../core/refusal";
import { refuseIfErased } from "../../core/run/erasure";
import { blankRun, workingCopy } from "../../core/run/evolve";
import type { Run } from "../../core/run/state";
import type { Sql } from "../database/database";
import type { Context } from "../http/route";
import { erasedAmong } from "../privacy/erased-runs";
import { readRun } from "../runs/store/load";
import { replayOnto } from "./recorded-events";

const CHECKPOINT_EVERY = 500;

/**
 * For the runs replayed last, the run after every 500th event, so that a move of the slider reads at most that many.
 * Events never change, so a replica that lacks these is only slower.
 */
const checkpointsOf = new QuickLRU<string, Run[]>({ maxSize: 2, maxAge: 10 * 60_000 });

/** The run as its events up to `seq` leave it; by default, all of them. */
export async function runAt(context: Context, runId: string, wanted: number | undefined): Promise<Run> {
  const { run: present } = await readRun(context.database, context.actor, runId);
  refuseIfErased(present);
  const last = present.head.seq;
  const seq = wanted ?? last;
  if (seq > last) {
    const message = `The run has ${last} events, so there is no event ${seq}.`;
    throw invalid("unknown_event", [{ code: "unknown_event", path: "/seq", message }]);
  }
  const checkpoints = checkpointsOf.get(runId) ?? [];
  const run = workingCopy(checkpoints.findLast(({ head }) => head.seq <= seq) ?? blankRun(runId));
  for await (const { stored } of replayOnto(context, run, seq)) {
    if (stored.seq !== (checkpoints.length + 1) * CHECKPOINT_EVERY) continue;
    checkpoints.push(workingCopy(run));
    checkpointsOf.set(runId, checkpoints);
  }
  return run;
}

/** For the background of every replica, since any of them may have erased a run that this one has replayed. */
export async function forgetErasedReplays(db: Sql): Promise<string[]> {
  const erased = await erasedAmong(db, [...checkpointsOf.keys()]);
  for (const runId of erased) checkpointsOf.delete(runId);
  return erased;
}
