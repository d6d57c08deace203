import type { Actor } from "../../core/actor";
import type { AuditBlob } from "../../core/audit/chain";
import type { AuditEvent } from "../../core/audit/event";
import type { JsonObject } from "../../core/json";

/** Blobs up to this size come with their events. Larger ones are read one by one, which bounds a page's memory. */
const SMALL_BLOB_BYTES = 64 * 1024;

export interface EventRow {
  stream: string;
  seq: number;
  position: number;
  at: Date;
  actor_type: Actor["type"];
  actor_id: string;
  actor_name: string;
  actor_role: Actor["role"];
  type: string;
  data: string;
  prev_hash: string | null;
  hash: string;
  salt?: string | null;
  small_content?: string | null;
}

/** `join` narrows the events before their blobs are looked up. */
export function selectEvents(withBlobs: boolean, join = ""): string {
  const columns = `event.stream, event.seq, event.position::float8, event.at, event.actor_type, event.actor_id,
    event.actor_name, event.actor_role, event.type, event.data::text, event.prev_hash, event.hash`;
  if (!withBlobs) return `SELECT ${columns} FROM audit_event AS event ${join}`;
  // The LIMIT makes this one index lookup for each event, also on a store that has no statistics yet.
  return `SELECT ${columns}, blob.* FROM audit_event AS event ${join} LEFT JOIN LATERAL (
    SELECT salt, CASE WHEN octet_length(content) <= ${SMALL_BLOB_BYTES} THEN content END AS small_content
    FROM audit_blob WHERE stream = event.stream AND hash = event.data->>'content_hash' LIMIT 1
  ) AS blob ON true`;
}

export function toEvent(row: EventRow): AuditEvent {
  return {
    stream: row.stream,
    seq: row.seq,
    at: row.at.toISOString(),
    actor: { type: row.actor_type, id: row.actor_id, name: row.actor_name, role: row.actor_role },
    type: row.type,
    data: JSON.parse(row.data) as JsonObject,
    prev_hash: row.prev_hash,
    hash: row.hash,
  };
}

export function hasLargeBlob({ salt, small_content }: EventRow): boolean {
  return typeof salt === "string" && small_content === null;
}

export function smallBlobOf(
  { stream, data }: AuditEvent,
  { salt, small_content: content }: EventRow,
): AuditBlob | null {
  return typeof salt === "string" && typeof content === "string"
    ? { stream, hash: data.content_hash as string, salt, content }
    : null;
}
