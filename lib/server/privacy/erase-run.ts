import type { RunSummary } from "../../contract/runs";
import { SYSTEM } from "../../core/actor";
import type { Erasure } from "../../core/run/erasure";
import type { Brief } from "../../core/run/state";
import { currentPolicy } from "../access/policy";
import type { SqlTx } from "../database/database";
import { eraseAnswers } from "../http/idempotency";
import type { Context } from "../http/route";
import { LockedRun } from "../runs/locked-run";
import { erasedExternalId } from "../runs/store/save";
import { TABLES } from "../runs/store/tables";
import { runSummary } from "../runs/views";
import type { Services } from "../services";

const RUNS_AT_ONCE = 100;

export function eraseOnRequest(context: Context, runId: string): Promise<RunSummary> {
  return context.commitDirect(async (tx) => {
    const locked = await LockedRun.open(tx, context, runId);
    await erase(tx, locked, "request");
    return runSummary(locked.run, locked.loaded.lastSeenAt);
  });
}

/** Erases the runs that ended longer ago than policy keeps them, each in a transaction of its own. */
export async function eraseExpired(services: Services, signal: AbortSignal): Promise<void> {
  const { direct } = services.database;
  for (let due; due === undefined || due.length === RUNS_AT_ONCE;) {
    const days = (await currentPolicy(direct)).privacy.retention_days;
    if (days === null) return;
    due = await direct.query<{ id: string }>(
      `SELECT id FROM run WHERE erasable_since < now() - $1::int * interval '24 hours'
       ORDER BY erasable_since LIMIT ${RUNS_AT_ONCE}`,
      [days],
    );
    for (const { id } of due) {
      if (signal.aborted) return;
      await direct.transaction(async (tx) => {
        const locked = await LockedRun.open(tx, { ...services, actor: SYSTEM }, id);
        // A hold, or another period, may have come since the runs were listed.
        const isStillDue = !locked.run.brief.legal_hold && locked.controls.policy.privacy.retention_days === days;
        if (isStillDue) await erase(tx, locked, "retention");
      });
    }
  }
}

async function erase(tx: SqlTx, locked: LockedRun, cause: Erasure["cause"]): Promise<void> {
  const { head, brief } = locked.run;
  if (brief.erased) return;
  const [row] = await tx.query<{ blobs: number }>("SELECT count(*)::int AS blobs FROM audit_blob WHERE stream = $1", [
    head.id,
  ]);
  await locked.execute({ type: "erase", cause, blobs: row?.blobs ?? 0 });
  await tx.query("SELECT erase_blobs($1)", [head.id]);
  await eraseCopies(tx, head.id, brief);
}

async function eraseCopies(tx: SqlTx, runId: string, { agent, external_id }: Brief): Promise<void> {
  // A receiver's answer may quote the message.
  await tx.query(
    `UPDATE delivery SET detail = NULL
     WHERE detail IS NOT NULL AND (run_id = $1 OR id IN (SELECT unnest(delivery_ids) FROM notice WHERE run_id = $1))`,
    [runId],
  );
  for (const table of [...Object.values(TABLES), "run_secret", "notice"]) {
    await tx.query(`DELETE FROM ${table} WHERE run_id = $1`, [runId]);
  }
  await tx.query("UPDATE run SET labels = '{}', external_id = $2 WHERE id = $1", [
    runId,
    erasedExternalId(external_id),
  ]);
  await eraseAnswers(tx, runId);
  // A job holds only a record's id. It would fail again and again on a record that is gone.
  await tx.query("DELETE FROM pgboss.job WHERE 'run_' || split_part(data->>'id', '_', 2) = $1", [runId]);
  const traceId = /^otlp-(.+)-\d+$/.exec(external_id ?? "")?.[1];
  if (traceId) await tx.query("DELETE FROM pending_span WHERE agent_id = $1 AND trace_id = $2", [agent.id, traceId]);
}
