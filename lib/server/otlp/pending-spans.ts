import { parseJson, stringifyJson } from "../../core/json";
import type { Span } from "../../core/trace/otlp-span";
import type { Queryable, Tx } from "../database/database";

export interface PendingTrace {
  agent_id: string;
  trace_id: string;
}

/** The `span_id` of an empty row which says that the trace's root has come. */
const ROOT = "";
const TRACES_AT_ONCE = 200;
const BYTES_AT_ONCE = 32 * 2 ** 20;
const AGAIN_AFTER = "interval '5 minutes'";

// Exporters send a batch every 5 s, so another process's spans may come that long after the root.
const IS_DUE = `
  max(received_at) <= now() - CASE WHEN bool_or(span_id = '${ROOT}') THEN interval '6 seconds' ELSE interval '5 minutes' END
  OR min(received_at) <= now() - interval '1 hour'
  OR (sum(octet_length(span)) >= ${BYTES_AT_ONCE} AND min(received_at) <= now())`;

/** A span that is already waiting stays as it is. */
export async function keepSpans(db: Queryable, agentId: string, spans: Span[], rooted: string[]): Promise<void> {
  const rows = [
    ...spans.map((span) => [span.trace, span.id, stringifyJson(span)]),
    ...rooted.map((id) => [id, ROOT, ""]),
  ];
  if (rows.length === 0) return;
  // In one order, or a batch and its retry could wait for each other.
  await db.query(
    `INSERT INTO pending_span (agent_id, trace_id, span_id, span, received_at)
     SELECT $1::text, *, now() FROM unnest($2::text[], $3::text[], $4::text[]) ORDER BY 2, 3 ON CONFLICT DO NOTHING`,
    [agentId, ...[0, 1, 2].map((column) => rows.map((row) => row[column]))],
  );
}

/** The traces that have waited long enough. Most of an application's have only a root here, and are dropped. */
export function dueTraces(db: Queryable): Promise<PendingTrace[]> {
  return db.query<PendingTrace>(
    `WITH due AS (
       SELECT agent_id, trace_id, bool_and(span_id = '${ROOT}') AS bare, min(received_at) AS since
       FROM pending_span GROUP BY agent_id, trace_id HAVING ${IS_DUE}
     ), dropped AS (
       DELETE FROM pending_span WHERE (agent_id, trace_id, span_id) IN (
         SELECT agent_id, trace_id, span_id FROM pending_span JOIN due USING (agent_id, trace_id)
         WHERE bare FOR UPDATE OF pending_span SKIP LOCKED)
     )
     SELECT agent_id, trace_id FROM due WHERE NOT bare ORDER BY since LIMIT ${TRACES_AT_ONCE}`,
  );
}

/** Removes and returns a trace's spans. There are none if another replica is at it, or has been. */
export async function takeSpans(tx: Tx, { agent_id, trace_id }: PendingTrace): Promise<Span[]> {
  const params = [agent_id, trace_id];
  const [lock] = await tx.query<{ held: boolean }>(
    "SELECT pg_try_advisory_xact_lock(hashtext($1::text), hashtext($2::text)) AS held",
    params,
  );
  if (!lock?.held) return [];
  const ofTrace = "agent_id = $1::text AND trace_id = $2::text";
  const rows = await tx.query<{ span: string }>(
    `DELETE FROM pending_span WHERE ${ofTrace} AND (SELECT ${IS_DUE} FROM pending_span WHERE ${ofTrace})
       AND span_id IN (
         SELECT span_id FROM (
           SELECT span_id, sum(octet_length(span)) OVER (ORDER BY span_id = '${ROOT}', received_at, span_id)
             - octet_length(span) AS before
           FROM pending_span WHERE ${ofTrace}) AS sized
         WHERE before < ${BYTES_AT_ONCE})
     RETURNING span`,
    params,
  );
  return rows.filter(({ span }) => span !== "").map(({ span }) => parseJson<Span>(span));
}

/** A trace that cannot be stored would come first in every sweep. */
export async function postpone(db: Queryable, { agent_id, trace_id }: PendingTrace): Promise<void> {
  await db.query(
    `UPDATE pending_span SET received_at = now() + ${AGAIN_AFTER} WHERE agent_id = $1::text AND trace_id = $2::text`,
    [agent_id, trace_id],
  );
}
