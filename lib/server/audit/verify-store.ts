import type { Verification } from "../../contract/audit";
import { SYSTEM_STREAM } from "../../core/audit/event";
import { AuditFault, Verifier } from "../../core/audit/verifier";
import { Refusal } from "../../core/refusal";
import type { Queryable } from "../database/database";
import { readEvents } from "./read-events";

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

/** Verifies one stream, or all. */
export async function verifyStore(db: Queryable, stream?: string, signal?: AbortSignal): Promise<Verification> {
  const verifier = new Verifier({ allowGaps: false, requireBlobs: true });
  try {
    for await (const { event, blob } of readEvents(db, { run_id: stream }, true)) {
      signal?.throwIfAborted();
      verifier.addEvent(event);
      if (blob) verifier.addBlob(blob);
    }
    verifier.requireLastBlob();
    await checkEnds(db, stream);
  } catch (error) {
    if (error instanceof AuditFault) return verifier.findings(error);
    throw error;
  }
  if (verifier.events === 0 && stream !== undefined && stream !== SYSTEM_STREAM) {
    throw new Refusal("not_found", "unknown_run", `No run has the id ${stream}.`);
  }
  return verifier.findings();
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
