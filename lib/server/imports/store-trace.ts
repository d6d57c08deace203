import type { ImportAnswer } from "../../contract/imports";
import { parseJson } from "../../core/json";
import type { Policy } from "../../core/policy";
import { decide } from "../../core/run/decide";
import { blankRun, evolve } from "../../core/run/evolve";
import type { Brief } from "../../core/run/state";
import { clip } from "../../core/text";
import type { TraceRun } from "../../core/trace/trace-run";
import type { Tx } from "../database/database";
import { randomId } from "../random-id";
import { storeNewRun } from "../runs/create-run";
import type { Caller } from "../runs/locked-run";

/** Stores a run of a trace, unless its sender has one with that `externalId`. */
export async function storeTrace(
  tx: Tx,
  caller: Caller,
  policy: Policy,
  trace: TraceRun,
  externalId: string,
): Promise<ImportAnswer["runs"][number]> {
  const { actor } = caller;
  const now = new Date();
  const blank = blankRun(randomId("run"));
  const circumstances = { policy, hasModel: false, outage: false };
  const events = decide(blank, { type: "import", trace, externalId, actor, circumstances }, now);
  const run = evolve(blank, events);
  const earlier = await storeNewRun(tx, caller, run, events, now);
  const { last_check } = earlier ? parseJson<Brief>(earlier.brief) : run.brief;
  const check_status = last_check?.overall_status ?? "success";
  return { id: earlier?.id ?? run.head.id, goal: clip(trace.goal, 200), calls: trace.calls.length, check_status };
}
