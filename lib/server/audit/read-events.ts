import type { AuditFilters } from "../../contract/audit";
import type { AuditBlob } from "../../core/audit/chain";
import type { AuditEvent } from "../../core/audit/event";
import { parseJson, type Json } from "../../core/json";
import type { Queryable, Sql } from "../database/database";
import { hasLargeBlob, selectEvents, smallBlobOf, toEvent, type EventRow } from "./event-rows";
import { conditionsOf } from "./filters";

export const PAGE_SIZE = 500;

export interface Entry {
  event: AuditEvent;
  blob: AuditBlob | null;
}

/**
 * Reads stream by stream, with no transaction, up to the newest event at the start. In this order a write that
 * commits meanwhile can only lengthen a stream, and never leaves a gap in what was read.
 */
export async function* readPages(
  db: Queryable,
  filters: Partial<AuditFilters>,
  withBlobs: boolean,
): AsyncGenerator<EventRow[]> {
  const conditions = (await conditionsOf(db, filters)).add(
    "event.position::float8 <= ?::float8",
    await newestPosition(db),
  );
  let rows: EventRow[] = [];
  do {
    const params = [...conditions.params];
    const last = rows.at(-1);
    const after = last
      ? `(event.stream, event.seq) > ($${params.push(last.stream)}, $${params.push(last.seq)}::int)`
      : "true";
    rows = await db.query<EventRow>(
      `${selectEvents(withBlobs)} WHERE ${conditions.sql} AND ${after} ORDER BY event.stream, event.seq LIMIT ${PAGE_SIZE}`,
      params,
    );
    yield rows;
  } while (rows.length === PAGE_SIZE);
}

export async function* readEvents(
  db: Queryable,
  filters: Partial<AuditFilters>,
  withBlobs: boolean,
): AsyncGenerator<Entry> {
  for await (const rows of readPages(db, filters, withBlobs)) {
    for (const row of rows) {
      const event = toEvent(row);
      yield { event, blob: await blobOf(db, event, row) };
    }
  }
}

export async function newestPosition(db: Sql): Promise<number> {
  const [newest] = await db.query<{ position: number | null }>(
    "SELECT max(position)::float8 AS position FROM audit_event",
  );
  return newest?.position ?? 0;
}

/** A stream's events in order, each with its content, for replay. */
export async function* readStream(
  db: Queryable,
  stream: string,
  part: Pick<AuditFilters, "from_seq" | "to_seq"> = {},
): AsyncGenerator<AuditEvent & { content?: Json }> {
  for await (const { event, blob } of readEvents(db, { run_id: stream, ...part }, true)) {
    yield blob ? { ...event, content: parseJson(blob.content) } : event;
  }
}

export async function readBlob(db: Sql, stream: string, hash: string): Promise<AuditBlob | null> {
  const sql = "SELECT stream, hash, salt, content FROM audit_blob WHERE stream = $1 AND hash = $2";
  return (await db.query<AuditBlob>(sql, [stream, hash]))[0] ?? null;
}

export async function blobOf(db: Sql, event: AuditEvent, row: EventRow): Promise<AuditBlob | null> {
  return hasLargeBlob(row) ? readBlob(db, event.stream, event.data.content_hash as string) : smallBlobOf(event, row);
}
