import type { Verification } from "../../contract/audit";
import { readCheckpoint } from "../../core/audit/checkpoint";
import { SYSTEM_STREAM } from "../../core/audit/event";
import { ExportCheck } from "../../core/audit/export-check";
import { AuditFault } from "../../core/audit/verifier";
import { Refusal } from "../../core/refusal";
import type { Queryable } from "../database/database";
import type { PublicContext } from "../http/route";
import { lastSeen } from "../sealing/last-seen";
import { storedCheckpoint } from "../sealing/stored-tree";
import { headerOf, linesOf } from "./export-lines";

// One statement, so that heads and events are compared at one moment, whatever is being written.
const FIRST_WRONG_END = `
  SELECT head.stream, head.seq AS expected, coalesce(newest.seq, 0) AS found
  FROM (
    SELECT id AS stream, audit_seq AS seq, audit_hash AS hash FROM run
    UNION ALL SELECT stream, seq, hash FROM system_head
  ) AS head
  LEFT JOIN LATERAL (SELECT seq, hash FROM audit_event WHERE stream = head.stream ORDER BY seq DESC LIMIT 1) AS newest
    ON true
  WHERE ($1::text IS NULL OR head.stream = $1)
    AND (head.seq, head.hash) IS DISTINCT FROM (coalesce(newest.seq, 0), newest.hash)
  ORDER BY head.stream LIMIT 1`;

/** Verifies one stream, or all, against the stored checkpoint, the last that this server saw, and any that was kept. */
export async function verifyStore(context: PublicContext, stream?: string, kept?: string): Promise<Verification> {
  const { database, signal } = context;
  // In this order, since the stored one may move on meanwhile, and must not seem to be the older.
  const held = [lastSeen(context) ?? [], kept === undefined ? [] : readCheckpoint(kept)].flat();
  const checkpoint = await storedCheckpoint(database);
  const selection = { filters: { run_id: stream }, content: true, checkpoint, earlier: held.map(({ size }) => size) };
  const check = new ExportCheck(headerOf(selection), { held, partial: false, fromStore: true });
  const verdict = (fault?: AuditFault): Verification => ({
    ...check.findings(fault),
    checkpoint: checkpoint?.note ?? null,
  });
  try {
    for await (const lines of linesOf(database, selection)) {
      signal.throwIfAborted();
      for (const line of lines) check.add(line);
    }
    await checkEnds(database, stream);
    check.finish();
  } catch (error) {
    if (error instanceof AuditFault) return verdict(error);
    throw error;
  }
  if (check.chains.events === 0 && stream !== undefined && stream !== SYSTEM_STREAM) {
    throw new Refusal("not_found", "unknown_run", `No run has the id ${stream}.`);
  }
  return verdict();
}

/** A chain that lost its end, or was hashed anew, is sound in itself. The head that is stored apart gives it away. */
async function checkEnds(db: Queryable, only: string | undefined): Promise<void> {
  const [wrong] = await db.query<{ stream: string; expected: number; found: number }>(FIRST_WRONG_END, [only ?? null]);
  if (!wrong) return;
  const { stream, expected, found } = wrong;
  throw expected === found
    ? new AuditFault(stream, found, "The stream's last event is not the one that was recorded as its head.")
    : new AuditFault(
        stream,
        Math.min(expected, found) + 1,
        `The stream should end at ${expected}, but ends at ${found}.`,
      );
}
