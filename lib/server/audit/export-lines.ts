import type { AuditFilters } from "../../contract/audit";
import type { Checkpoint } from "../../core/audit/checkpoint";
import { EXPORT_FORMAT, type ExportLine, type Header } from "../../core/audit/export-lines";
import { consistencySpans, inclusionSpans } from "../../core/audit/merkle";
import type { Database, Sql } from "../database/database";
import { readHashes } from "../sealing/stored-tree";
import { selectEvents, toEvent, type EventRow } from "./event-rows";
import { blobOf, newestPosition, PAGE_SIZE, readPages } from "./read-events";

type Line = Exclude<ExportLine, Header>;
type Lost = Extract<ExportLine, { kind: "lost" }>;

export interface Selection {
  filters: Partial<AuditFilters>;
  content: boolean;
  checkpoint: Checkpoint | null;
  /** The sizes of earlier checkpoints from which a filtered export shows its own to have grown. */
  earlier: readonly number[];
}

export function headerOf({ filters, content, checkpoint }: Selection): Header {
  const order = isWhole(filters) ? "log" : "stream";
  const exported_at = new Date().toISOString();
  return {
    kind: "header",
    format: EXPORT_FORMAT,
    exported_at,
    filters,
    content,
    order,
    checkpoint: checkpoint?.note ?? null,
  };
}

/** All that stands between the header and the closing line. */
export function linesOf(database: Database, selection: Selection): AsyncGenerator<Line> {
  return isWhole(selection.filters) ? inLogOrder(database.direct, selection) : withProofs(database, selection);
}

function isWhole(filters: Selection["filters"]): boolean {
  return Object.values(filters).every((value) => value === undefined);
}

/** The sealed events in the tree's own order, which is all the proof that they need, and then the others. */
async function* inLogOrder(db: Sql, { content, checkpoint }: Selection): AsyncGenerator<Line> {
  const size = checkpoint?.size ?? 0;
  const newest = await newestPosition(db);
  type Row = { leaf_stream: string; leaf_seq: number; leaf_hash: string } & (EventRow | { hash: null });
  const readPage = (from: number): Promise<Row[]> =>
    db.query<Row>(
      `SELECT leaf.stream AS leaf_stream, leaf.seq AS leaf_seq, leaf.hash AS leaf_hash, found.* FROM log_leaf AS leaf
       LEFT JOIN LATERAL (${selectEvents(content)} WHERE event.stream = leaf.stream AND event.seq = leaf.seq LIMIT 1) AS found ON true
       WHERE index >= $1::bigint AND index < $2::bigint ORDER BY index`,
      [from, Math.min(from + PAGE_SIZE, size)],
    );
  for (let from = 0, coming = readPage(0); from < size; from += PAGE_SIZE) {
    const rows = await coming;
    // The database reads the next page while this one is used. Its failure is met when that page is awaited.
    (coming = readPage(from + PAGE_SIZE)).catch(() => undefined);
    for (const row of rows) {
      const { leaf_stream: stream, leaf_seq: event_seq, leaf_hash, hash } = row;
      if (hash !== leaf_hash) yield { kind: "lost", stream, event_seq, replaced: hash !== null };
      if (row.hash !== null) yield* linesOfRow(db, row);
    }
  }
  for (let rows: EventRow[] | undefined; rows === undefined || rows.length === PAGE_SIZE;) {
    rows = await db.query<EventRow>(
      `${selectEvents(content)} WHERE event.position > $1::bigint AND event.position <= $2::bigint
         AND NOT EXISTS (SELECT FROM log_leaf WHERE stream = event.stream AND seq = event.seq AND index < $3::bigint)
       ORDER BY event.position LIMIT ${PAGE_SIZE}`,
      [rows?.at(-1)?.position ?? 0, newest, size],
    );
    for (const row of rows) yield* linesOfRow(db, row);
  }
}

async function* withProofs(
  database: Database,
  { filters, content, checkpoint, earlier }: Selection,
): AsyncGenerator<Line> {
  const db = database.direct;
  const size = checkpoint?.size ?? 0;
  const links = [...new Set(earlier)]
    .filter((older) => older > 0 && older < size)
    .map((older) => ({ older, spans: consistencySpans(older, size) }));
  const linkHash = await readHashes(
    db,
    links.flatMap(({ spans }) => spans),
  );
  for (const { older, spans } of links) yield { kind: "consistency", size: older, path: spans.map(linkHash) };
  if (filters.run_id !== undefined) yield* await lostFrom(db, filters.run_id);

  for await (const rows of readPages(database, filters, content)) {
    const indexes = await db.query<{ index: number | null }>(
      `SELECT (SELECT index::float8 FROM log_leaf WHERE stream = event.stream AND seq = event.seq AND index < $3::bigint)
       FROM unnest($1::text[], $2::int[]) WITH ORDINALITY AS event (stream, seq, place) ORDER BY place`,
      [rows.map(({ stream }) => stream), rows.map(({ seq }) => seq), size],
    );
    const proofs = indexes.map(({ index }) => (index === null ? null : { index, spans: inclusionSpans(index, size) }));
    const hashOf = await readHashes(
      db,
      proofs.flatMap((proof) => proof?.spans ?? []),
    );
    for (const [place, row] of rows.entries()) {
      yield* linesOfRow(db, row);
      const proof = proofs[place];
      if (proof) yield { kind: "proof", index: proof.index, path: proof.spans.map(hashOf) };
    }
  }
}

async function* linesOfRow(db: Sql, row: EventRow): AsyncGenerator<Line> {
  const event = toEvent(row);
  yield event;
  const blob = await blobOf(db, event, row);
  if (blob) yield { kind: "blob", ...blob };
}

/** The first of a stream's sealed events that is not there as it was sealed. */
function lostFrom(db: Sql, stream: string): Promise<Lost[]> {
  return db.query<Lost>(
    `SELECT 'lost' AS kind, stream, seq AS event_seq, event.hash IS NOT NULL AS replaced
     FROM log_leaf LEFT JOIN audit_event AS event USING (stream, seq)
     WHERE stream = $1 AND event.hash IS DISTINCT FROM log_leaf.hash ORDER BY seq LIMIT 1`,
    [stream],
  );
}
