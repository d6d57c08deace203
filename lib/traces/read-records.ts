import type { Json } from "../core/json";
import { parseRecord } from "./parse-record";
import { RecordSplitter, type CutList, type Piece, type RawRecord } from "./split-records";

export interface Damage {
  kind: "damaged";
  line: number;
  message: string;
  code?: "too_deep";
}

export type RecordItem = { kind: "value"; line: number; value: Json; inList: boolean } | { kind: "list_edge" } | Damage;

// Bounds how many records are split off at once, whatever the size of the chunks that come in.
const SLICE_BYTES = 64 * 1024;

/** The JSON values of a file, with each top-level list taken apart. */
export async function* readRecords(bytes: AsyncIterable<Uint8Array>, maxDepth: number): AsyncGenerator<RecordItem> {
  let lastDamage: Damage | undefined;
  for await (const pieces of split(bytes)) {
    for (const piece of pieces) {
      if (piece.kind !== "list_edge") {
        const item = piece.kind === "record" ? itemOf(piece, maxDepth) : damageOf(piece);
        // One fault can break several pieces: the rest of its line, and the list around it.
        const isEcho = item.kind === "damaged" && lastDamage !== undefined && item.line <= lastDamage.line;
        if (!isEcho) yield item;
        lastDamage = item.kind === "damaged" ? item : undefined;
      }
      if (piece.kind !== "record") yield { kind: "list_edge" };
    }
  }
}

function itemOf(record: RawRecord, maxDepth: number): RecordItem {
  const { line, inList } = record;
  const parsed = parseRecord(record, maxDepth);
  if ("value" in parsed) return { kind: "value", line, value: parsed.value, inList };
  return { kind: "damaged", line, message: `The record ${parsed.problem}`, code: parsed.code };
}

function damageOf({ line, lastLine }: CutList): Damage {
  return {
    kind: "damaged",
    line,
    message: `The list is not closed${lastLine > line ? ` after line ${lastLine}` : ""}`,
  };
}

async function* split(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<Piece[]> {
  const splitter = new RecordSplitter();
  for await (const chunk of bytes) {
    for (let at = 0; at < chunk.length; at += SLICE_BYTES) yield splitter.push(chunk.subarray(at, at + SLICE_BYTES));
  }
  yield splitter.end();
}
