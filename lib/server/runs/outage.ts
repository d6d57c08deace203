import { fingerprintOf } from "../../core/escalation/fingerprint";
import { find, get } from "../../core/run/lookup";
import type { Run } from "../../core/run/state";
import type { SqlTx } from "../database/database";
import type { Order } from "./locked-run";
import { loadingAsNeeded } from "./store/load";

/** With the same cause open in this many other runs, a failure is an outage and no dead end. */
const OUTAGE_RUNS = 5;

export async function isOutage(tx: SqlTx, run: Run, order: Order): Promise<boolean> {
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
