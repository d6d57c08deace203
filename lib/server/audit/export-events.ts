import { stringify, type Options } from "csv-stringify/sync";
import type { z } from "zod";
import type { exportQuery } from "../../contract/audit";
import { toLine } from "../../core/audit/export-lines";
import { Refusal } from "../../core/refusal";
import { clip } from "../../core/text";
import type { Sql } from "../database/database";
import { streamResponse } from "../http/responses";
import type { Context } from "../http/route";
import { contentMasker } from "../privacy/masked-events";
import { recentlyIssued } from "../sealing/issue-checkpoint";
import { seal } from "../sealing/seal";
import { storedCheckpoint } from "../sealing/stored-tree";
import { headerOf, linesOf } from "./export-lines";
import { readEvents, type Entry } from "./read-events";
import { recordSystemEvent } from "./system-events";

type Query = z.infer<typeof exportQuery>;

export const MEDIA_TYPES = { jsonl: "application/x-ndjson", csv: "text/csv" };

const PIECE_LENGTH = 64 * 1024;
/** Excel spills a longer cell into the next row, where its rest could be read as a formula. */
const LONGEST_CELL = 32_767;
const CUT = " [cut: the JSON Lines export has the whole]";
const EVENT_COLUMNS = "stream seq at actor.type actor.id actor.name actor.role type data prev_hash hash".split(" ");
// Quoting every text keeps a cell whole in a spreadsheet that splits on semicolons or tabs.
const CSV: Options = { escape_formulas: true, quoted_string: true, record_delimiter: "windows" };

export function exportEvents(context: Context, query: Query): Response {
  return streamResponse(inPieces(recordedLines(context, query)), {
    "content-type": `${MEDIA_TYPES[query.format]}; charset=utf-8`,
    "content-disposition": `attachment; filename="signalbox-audit.${query.format}"`,
  });
}

async function* recordedLines(context: Context, query: Query): AsyncGenerator<string> {
  const { database, actor } = context;
  const { format, content, since, ...filters } = query;
  const event = { actor, type: "audit.exported", data: { format, content }, content: { filters } };
  await database.transaction((tx) => recordSystemEvent(tx, event));
  yield* format === "csv"
    ? csvLines(database, readEvents(database, filters, content), content)
    : jsonLines(context, query);
}

async function* jsonLines(context: Context, { format, content, since, ...filters }: Query): AsyncGenerator<string> {
  const { database } = context;
  // A log that can no longer be sealed is the one that most needs to be taken away and examined.
  const checkpoint = await seal(context).catch((error: unknown) => {
    if (error instanceof Refusal) return storedCheckpoint(database);
    throw error;
  });
  const selection = { filters, content, checkpoint, earlier: [...(await recentlyIssued(database)), since ?? 0] };
  yield toLine(headerOf(selection));
  const totals = { events: 0, blobs: 0 };
  for await (const lines of linesOf(database, selection)) {
    for (const line of lines) {
      if ("seq" in line) totals.events++;
      else if (line.kind === "blob") totals.blobs++;
      yield toLine(line);
    }
  }
  yield toLine({ kind: "end", ...totals });
}

async function* csvLines(db: Sql, entries: AsyncIterable<Entry>, content: boolean): AsyncGenerator<string> {
  const columns = content ? [...EVENT_COLUMNS, "content"] : EVENT_COLUMNS;
  // Without a byte order mark, Excel does not read the file as UTF-8.
  yield stringify([columns.map((column) => column.replace(".", "_"))], { record_delimiter: "windows", bom: true });
  const masked = contentMasker(db);
  for await (const entry of entries) {
    const cells = { data: toCell(JSON.stringify(entry.event.data)), content: toCell(await masked(entry)) };
    yield stringify([{ ...entry.event, ...cells }], { ...CSV, columns });
  }
}

function toCell(text: string | undefined): string | undefined {
  return text === undefined || text.length <= LONGEST_CELL ? text : clip(text, LONGEST_CELL - CUT.length) + CUT;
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
