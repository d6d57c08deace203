import { stringify, type Options } from "csv-stringify/sync";
import type { z } from "zod";
import type { AuditFilters, exportQuery } from "../../contract/audit";
import { EXPORT_FORMAT, toLine } from "../../core/audit/export-lines";
import type { Queryable } from "../database/database";
import { streamResponse } from "../http/responses";
import { readEvents, type Entry } from "./read-events";

export const MEDIA_TYPES = { jsonl: "application/x-ndjson", csv: "text/csv" };

const PIECE_LENGTH = 64 * 1024;
const EVENT_COLUMNS = "stream seq at actor.type actor.id actor.name actor.role type data prev_hash hash".split(" ");
// Quoting every text keeps a cell whole in a spreadsheet that splits on semicolons or tabs.
const CSV: Options = { escape_formulas: true, quoted_string: true, record_delimiter: "windows" };

export function exportEvents(db: Queryable, { format, content, ...filters }: z.infer<typeof exportQuery>): Response {
  const entries = readEvents(db, filters, content);
  return streamResponse(
    inPieces(format === "csv" ? csvLines(entries, content) : jsonLines(entries, content, filters)),
    {
      "content-type": `${MEDIA_TYPES[format]}; charset=utf-8`,
      "content-disposition": `attachment; filename="signalbox-audit.${format}"`,
    },
  );
}

async function* jsonLines(
  entries: AsyncIterable<Entry>,
  content: boolean,
  filters: AuditFilters,
): AsyncGenerator<string> {
  yield toLine({ kind: "header", format: EXPORT_FORMAT, exported_at: new Date().toISOString(), filters, content });
  const totals = { events: 0, blobs: 0 };
  for await (const { event, blob } of entries) {
    yield toLine(event);
    totals.events++;
    if (!blob) continue;
    yield toLine({ kind: "blob", ...blob });
    totals.blobs++;
  }
  yield toLine({ kind: "end", ...totals });
}

async function* csvLines(entries: AsyncIterable<Entry>, content: boolean): AsyncGenerator<string> {
  const columns = content ? [...EVENT_COLUMNS, "content"] : EVENT_COLUMNS;
  // Without a byte order mark, Excel does not read the file as UTF-8.
  yield stringify([columns.map((column) => column.replace(".", "_"))], { record_delimiter: "windows", bom: true });
  for await (const { event, blob } of entries)
    yield stringify([{ ...event, content: blob?.content }], { ...CSV, columns });
}

async function* inPieces(lines: AsyncIterable<string>): AsyncGenerator<string> {
  let piece = "";
  for await (const line of lines) {
    piece += line;
    if (piece.length < PIECE_LENGTH) continue;
    yield piece;
    piece = "";
  }
  yield piece;
}
