import { SYSTEM } from "../../core/actor";
import type { SqlTx } from "../database/database";
import { LockedRun } from "../runs/locked-run";
import type { Services } from "../services";

const BATCH = 500;

/** No agent could send a heartbeat while the server was down, so each gets one full lease from `startedAt`. */
export async function lapseLeases(services: Services, startedAt: Date): Promise<void> {
  const { database } = services;
  const lapsed = await database.direct.query<{ run_id: string; id: string }>(
    `SELECT run_id, id FROM attempt
     WHERE lease_expires_at < $1::timestamptz AND $2::timestamptz + lease_s * interval '1 second' < $1::timestamptz
     ORDER BY lease_expires_at LIMIT ${BATCH}`,
    [new Date(), startedAt],
  );
  for (const { run_id, id } of lapsed) {
    await onItsOwn(services, run_id, async (tx) => {
      const locked = await LockedRun.open(tx, { ...services, actor: SYSTEM }, run_id, { attempts: [id] });
      const stillLapsed = await tx.query(
        "SELECT id FROM attempt WHERE run_id = $1 AND id = $2 AND lease_expires_at < $3::timestamptz FOR UPDATE",
        [run_id, id, new Date()],
      );
      if (stillLapsed.length > 0) await locked.execute({ type: "lapse_lease", attemptId: id });
    });
  }
}

/** Finds runs whose work has been due, and untaken, for the whole of the set time. Asking during a stop is no silence. */
export async function noticeSilentAgents(services: Services): Promise<void> {
  const cutoff = new Date(Date.now() - services.settings.agentSilentAfterS * 1000);
  const silent = await services.database.direct.query<{ id: string }>(
    `SELECT id FROM run WHERE status = 'running' AND idle_since <= $1::timestamptz
       AND EXISTS (SELECT FROM step WHERE run_id = run.id AND ready_at <= $1::timestamptz)
       AND NOT (last_seen_at > $1::timestamptz
                AND EXISTS (SELECT FROM stop WHERE lifted_at IS NULL OR lifted_at > $1::timestamptz))
     LIMIT ${BATCH}`,
    [cutoff],
  );
  for (const { id } of silent) {
    await onItsOwn(services, id, async (tx) => {
      const locked = await LockedRun.open(tx, { ...services, actor: SYSTEM }, id);
      await locked.execute({ type: "notice_silence", cutoff });
    });
  }
}

/** Deadlines are columns, so those that passed while no server ran are found like any other. */
export async function passDeadlines(services: Services): Promise<void> {
  const due = await services.database.direct.query<{ run_id: string; id: string; kind: "escalation" | "patch" }>(
    `SELECT run_id, id, due_at, 'escalation' AS kind FROM escalation WHERE due_at <= $1::timestamptz
     UNION ALL SELECT run_id, id, due_at, 'patch' FROM patch WHERE due_at <= $1::timestamptz
     ORDER BY due_at LIMIT ${BATCH}`,
    [new Date()],
  );
  for (const { run_id, id, kind } of due) {
    await onItsOwn(services, run_id, async (tx) => {
      const locked = await LockedRun.open(tx, { ...services, actor: SYSTEM }, run_id);
      await locked.execute({ type: `pass_${kind}_deadline`, id });
    });
  }
}

/** A run that cannot be changed comes first in every sweep, and must not keep the others waiting. */
async function onItsOwn({ database, log }: Services, runId: string, work: (tx: SqlTx) => Promise<void>): Promise<void> {
  await database.direct
    .transaction(work)
    .catch((error: unknown) => log.warn(`Could not sweep ${runId}: ${String(error)}`));
}
