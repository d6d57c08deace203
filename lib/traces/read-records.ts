import type { Json } from "../core/json";
import { parseRecord } from "./parse-record";
import { RecordSplitter, type Piece } from "./split-records";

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
  let followsDamage = false;
  for await (const pieces of split(bytes)) {
    for (const piece of pieces) {
      if (piece.kind === "record") {
        const { line, inList } = piece;
        const parsed = parseRecord(piece, maxDepth);
        followsDamage = "problem" in parsed;
        if ("value" in parsed) yield { kind: "value", line, value: parsed.value, inList };
        else yield { kind: "damaged", line, message: `The record ${parsed.problem}`, code: parsed.code };
        continue;
      }
      if (piece.kind === "list_cut" && !followsDamage) {
        yield { kind: "damaged", line: piece.line, message: 'The list is cut off: a "," or "]" should follow' };
      }
      followsDamage = false;
      yield { kind: "list_edge" };
    }
  }
}

async function* split(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<Piece[]> {
  const splitter = new RecordSplitter();
  for await (const chunk of bytes) {
    for (let at = 0; at < chunk.length; at += SLICE_BYTES) yield splitter.push(chunk.subarray(at, at + SLICE_BYTES));
  }
  yield splitter.end();
}
