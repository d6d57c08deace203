import type { Tx } from "../database/database";

/** The notices, each with `waits`: whether its item still waits in that queue, and `ended_at`: when it left. */
export const NOTICES = `(
  SELECT notice.*, coalesce(escalation.created_at, patch.created_at) AS item_created_at,
    trigger <> 'expired' AND coalesce(escalation.queue, patch.queue) = notice.queue
      AND coalesce(escalation.status <> 'resolved', patch.status = 'proposed') AS waits,
    CASE WHEN trigger = 'expired' THEN at WHEN escalation.queue = notice.queue THEN resolved_at END AS ended_at
  FROM notice
  LEFT JOIN escalation ON escalation.run_id = notice.run_id AND escalation.id = item_id
  LEFT JOIN patch ON patch.run_id = notice.run_id AND patch.id = item_id
) AS notice`;

/** Only jobs take this lock, on whichever replica they run, and none holds it while it sends. */
export async function lockSubject(tx: Tx, subject: string): Promise<void> {
  await tx.query("SELECT FROM pg_advisory_xact_lock(hashtextextended($1, 0))", [subject]);
}
