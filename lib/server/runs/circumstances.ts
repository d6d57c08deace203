import { fingerprintOf } from "../../core/escalation/fingerprint";
import type { Circumstances } from "../../core/run/decision";
import { find, get } from "../../core/run/lookup";
import type { Run } from "../../core/run/state";
import { currentPolicy } from "../access/policy";
import type { Tx } from "../database/database";
import type { Services } from "../services";
import type { Order } from "./locked-run";
import { loadingAsNeeded } from "./store/load";

/** With the same cause open in this many other runs, a failure is an outage and no dead end. */
const OUTAGE_RUNS = 5;

const JUDGING: readonly Order["type"][] = ["report", "lapse_lease", "dead_end", "accept_verdict", "record_check"];

/** Only the orders that can check an output or meet a dead end pay for the queries. */
export async function circumstancesOf(
  tx: Tx,
  { settings }: Services,
  run: Run,
  order: Order,
): Promise<Circumstances | undefined> {
  if (!JUDGING.includes(order.type)) return undefined;
  return { policy: await currentPolicy(tx), hasModel: settings.model !== null, outage: await isOutage(tx, run, order) };
}

async function isOutage(tx: Tx, run: Run, order: Order): Promise<boolean> {
  if (order.type !== "report" || !("error" in order.result)) return false;
  const step = await loadingAsNeeded(tx, run, () => find(run, "steps", get(run, "attempts", order.attemptId).step_id));
  if (step?.definition.branch === undefined) return false;
  const others = await tx.query(
    `SELECT DISTINCT run_id FROM escalation WHERE fingerprint = $1 AND status <> 'resolved' AND run_id <> $2
     LIMIT ${OUTAGE_RUNS}`,
    [fingerprintOf(step.definition.tool ?? null, order.result.error), run.head.id],
  );
  return others.length >= OUTAGE_RUNS;
}
