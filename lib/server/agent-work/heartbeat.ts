import { find, get } from "../../core/run/lookup";
import { toolNamed, type Run } from "../../core/run/state";
import { runOf, type Caller } from "../runs/locked-run";
import { loadingAsNeeded, readRun } from "../runs/store/load";
import { markSeen } from "../runs/store/save";

/** Renews an attempt's lease. It is no event and takes no lock on the run. */
export async function heartbeat(
  { database: { direct }, actor }: Caller,
  attemptId: string,
): Promise<{ interrupt: boolean }> {
  const runId = runOf("attempt", attemptId);
  const [live] = await direct.query<{ interrupted: boolean }>(
    `UPDATE attempt SET lease_expires_at = $4::timestamptz + lease_s * interval '1 second'
     WHERE run_id = $1 AND id = $2 AND lease_expires_at IS NOT NULL
       AND EXISTS (SELECT FROM run WHERE id = $1 AND agent_id = $3)
     RETURNING interrupted`,
    [runId, attemptId, actor.id, new Date()],
  );
  if (live) {
    await markSeen(direct.query, runId);
    return { interrupt: live.interrupted };
  }
  const { run } = await readRun(direct, actor, runId, { attempts: [attemptId] });
  return { interrupt: !(await loadingAsNeeded(direct, run, () => mayStillSettle(run, attemptId))) };
}

/** After a lapse, a call that is not idempotent is best left to finish: its late result ends the doubt. */
function mayStillSettle(run: Run, attemptId: string): boolean {
  const attempt = get(run, "attempts", attemptId);
  const step = find(run, "steps", attempt.step_id);
  const awaited = attempt.status === "lapsed" && step?.attempt_ids.at(-1) === attemptId && !run.head.ended;
  return awaited && !toolNamed(run, attempt.tool).idempotent;
}
