import { randomUUID } from "node:crypto";
import { chain, type Head } from "../../core/audit/chain";
import type { NewEvent } from "../../core/audit/event";
import type { SqlTx } from "../database/database";

const APPEND = `
  WITH blobs AS (
    INSERT INTO audit_blob (stream, hash, salt, content)
    SELECT $1, * FROM unnest($3::text[], $4::text[], $5::text[])
  )
  INSERT INTO audit_event (stream, seq, at, actor_type, actor_id, actor_name, actor_role, type, data, prev_hash, hash)
  SELECT $1, seq, at, actor->>'type', actor->>'id', actor->>'name', actor->>'role', type, data, prev_hash, hash
  FROM jsonb_to_recordset($2::text::jsonb)
    AS event (seq int, at timestamptz, actor jsonb, type text, data jsonb, prev_hash text, hash text)
  ORDER BY seq`;

/** The caller holds the lock on the row that keeps the stream's head, and stores the new head there. */
export async function appendEvents(
  tx: SqlTx,
  stream: string,
  head: Head | null,
  newEvents: readonly NewEvent[],
): Promise<Head> {
  const { events, blobs } = chain(stream, head, newEvents, () => randomUUID().replaceAll("-", ""));
  const newest = events.at(-1) ?? head;
  if (!newest) throw new Error(`The stream ${stream} cannot start with no event`);
  if (events.length > 0) {
    const blobColumns = (["hash", "salt", "content"] as const).map((column) => blobs.map((blob) => blob[column]));
    await tx.defer(APPEND, [stream, JSON.stringify(events), ...blobColumns]);
  }
  return { seq: newest.seq, hash: newest.hash };
}
