import { createInterface } from "node:readline";
import { pipeline, type Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { SetupError } from "../setup-error";
import { END, headerSchema, type Header } from "./format";

const BATCH_CHARACTERS = 1_000_000;

export interface Backup {
  header: Header;
  /** Each row is JSON text. A table with no rows has one empty batch. It throws if the file is not whole. */
  batches: AsyncIterable<{ table: string; rows: string[] }>;
}

export async function readBackup(input: Readable): Promise<Backup> {
  const lines = linesOf(input);
  const first = await lines.next();
  try {
    return { header: headerSchema.parse(JSON.parse(first.value ?? "")), batches: batchesOf(lines) };
  } catch (cause) {
    throw new SetupError("This file is not a backup that this release of Signalbox can read.", { cause });
  }
}

async function* linesOf(input: Readable): AsyncGenerator<string, undefined> {
  try {
    // An error of either stream reaches the reader of the lines.
    yield* createInterface({ input: pipeline(input, createGunzip(), () => {}) });
  } catch (cause) {
    throw new SetupError(`The backup cannot be read: ${(cause as Error).message}.`, { cause });
  }
}

async function* batchesOf(lines: AsyncIterable<string>): Backup["batches"] {
  let [table, size, hasEnded] = ["", 0, false];
  const rows: string[] = [];
  // It reads on past the end, since gzip's checksum comes last.
  for await (const line of lines) {
    const isRow = line.startsWith("{");
    if (table !== "" && (!isRow || size > BATCH_CHARACTERS)) {
      yield { table, rows: rows.splice(0) };
      size = 0;
    }
    if (isRow) {
      rows.push(line);
      size += line.length;
    } else table = line.slice('["'.length, -'"]'.length);
    hasEnded = line === END;
  }
  if (!hasEnded) throw new SetupError("The backup cannot be read: it ends too early.");
}
