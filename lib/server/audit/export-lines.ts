import type { AuditFilters } from "../../contract/audit";
import type { Checkpoint } from "../../core/audit/checkpoint";
import { ERASURE } from "../../core/audit/event";
import { EXPORT_FORMAT, type ExportLine, type Header } from "../../core/audit/export-lines";
import { consistencySpans, inclusionSpans } from "../../core/audit/merkle";
import type { Database, Sql } from "../database/database";
import { readHashes } from "../sealing/stored-tree";
import { hasLargeBlob, selectEvents, smallBlobOf, toEvent, type EventRow } from "./event-rows";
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

/** All that stands between the header and the closing line, in batches. */
export async function* linesOf(database: Database, selection: Selection): AsyncGenerator<Line[]> {
  const { filters, content } = selection;
  const bare = new Map<string, number>();
  for await (const lines of isWhole(filters) ? inLogOrder(database, selection) : withProofs(database, selection)) {
    if (content) noteBare(bare, lines);
    yield lines;
  }
  // A run that was erased meanwhile has lost its blobs, and its labels, by an event that is newer than all of the above.
  for (const [run_id, seq] of bare) {
    for await (const rows of readPages(database, { ...filters, label: undefined, run_id, from_seq: seq + 1 }, true))
      yield* linesOfRows(database, rows);
  }
}

/** Keeps the last `seq` of each stream that lacks a blob, until its erasure comes. */
function noteBare(bare: Map<string, number>, lines: readonly Line[]): void {
  for (const [place, line] of lines.entries()) {
    if (!("seq" in line)) continue;
    const next = lines[place + 1];
    const lacksBlob = line.data.content_hash !== undefined && !(next && "salt" in next);
    if (line.type === ERASURE) bare.delete(line.stream);
    else if (lacksBlob || bare.has(line.stream)) bare.set(line.stream, line.seq);
  }
}

function isWhole(filters: Selection["filters"]): boolean {
  return Object.values(filters).every((value) => value === undefined);
}

/** The sealed events in the tree's own order, which is all the proof that they need, and then the others. */
async function* inLogOrder({ direct: db }: Database, { content, checkpoint }: Selection): AsyncGenerator<Line[]> {
  const size = checkpoint?.size ?? 0;
  const newest = await newestPosition(db);
  // The place of a leaf is read only if its event is not there as it was sealed.
  const readPage = (from: number): Promise<(EventRow & { lost: string | null })[]> =>
    db.query(
      `SELECT found.*, CASE WHEN found.hash IS DISTINCT FROM leaf.hash THEN json_build_object(
         'kind', 'lost', 'stream', leaf.stream, 'event_seq', leaf.seq, 'replaced', found.hash IS NOT NULL)::text END AS lost
       FROM log_leaf AS leaf
       LEFT JOIN LATERAL (${selectEvents(content)} WHERE event.stream = leaf.stream AND event.seq = leaf.seq LIMIT 1) AS found ON true
       WHERE index >= $1::bigint AND index < $2::bigint ORDER BY index`,
      [from, Math.min(from + PAGE_SIZE, size)],
    );
  for (let from = 0, coming = readPage(0); from < size; from += PAGE_SIZE) {
    const rows = await coming;
    // The database reads the next page while this one is used. Its failure is met when that page is awaited.
    (coming = readPage(from + PAGE_SIZE)).catch(() => undefined);
    let done = 0;
    for (const [place, { lost, hash }] of rows.entries()) {
      if (lost === null) continue;
      yield* linesOfRows(db, rows.slice(done, place));
      yield [JSON.parse(lost) as Lost];
      done = hash ? place : place + 1;
    }
    yield* linesOfRows(db, rows.slice(done));
  }
  // Stream by stream, so that a write that commits between two pages leaves no gap.
  const unsealed = `JOIN (
    SELECT stream, seq FROM audit_event WHERE (stream, seq) > ($1, $2::int) AND position <= $3::bigint AND NOT EXISTS (
      SELECT FROM log_leaf WHERE stream = audit_event.stream AND seq = audit_event.seq AND index < $4::bigint)
    ORDER BY stream, seq LIMIT ${PAGE_SIZE}) AS unsealed USING (stream, seq)`;
  for (let rows: EventRow[] | undefined; rows === undefined || rows.length === PAGE_SIZE;) {
    rows = await db.query<EventRow>(`${selectEvents(content, unsealed)} ORDER BY event.stream, event.seq`, [
      rows?.at(-1)?.stream ?? "",
      rows?.at(-1)?.seq ?? 0,
      newest,
      size,
    ]);
    yield* linesOfRows(db, rows);
  }
}

async function* withProofs(
  database: Database,
  { filters, content, checkpoint, earlier }: Selection,
): AsyncGenerator<Line[]> {
  const db = database.direct;
  const size = checkpoint?.size ?? 0;
  const links = [...new Set(earlier)]
    .filter((older) => older > 0 && older < size)
    .map((older) => ({ older, spans: consistencySpans(older, size) }));
  const linkHash = await readHashes(
    db,
    links.flatMap(({ spans }) => spans),
  );
  yield links.map(({ older, spans }) => ({ kind: "consistency", size: older, path: spans.map(linkHash) }));
  if (filters.run_id !== undefined) yield await lostFrom(db, filters.run_id);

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
    const proofLines = proofs.map(
      (proof): Line | null => proof && { kind: "proof", index: proof.index, path: proof.spans.map(hashOf) },
    );
    yield* linesOfRows(db, rows, proofLines);
  }
}

/** Each event with its blob and its proof. A large blob ends its batch, so that only one is held at a time. */
async function* linesOfRows(db: Sql, rows: EventRow[], proofs: (Line | null)[] = []): AsyncGenerator<Line[]> {
  let lines: Line[] = [];
  for (const [place, row] of rows.entries()) {
    const event = toEvent(row);
    const isLarge = hasLargeBlob(row);
    const blob = isLarge ? await blobOf(db, event, row) : smallBlobOf(event, row);
    const proof = proofs[place];
    lines.push(event);
    if (blob) lines.push({ kind: "blob", ...blob });
    if (proof) lines.push(proof);
    if (!isLarge) continue;
    yield lines;
    lines = [];
  }
  yield lines;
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
