import { readSync } from "node:fs";
import type { FileHandle } from "node:fs/promises";
import { parseJson, stringifyJson } from "../core/json";
import { openNamelessFile } from "../nameless-file";

const BUFFER_BYTES = 8 * 1024 * 1024;

export interface Ticket {
  offset: number;
  length: number;
}

/** Holds values until the end of the input. Beyond a few megabytes they go to a temporary file. */
export class Spool<T> {
  private buffer = Buffer.alloc(0);
  private buffered = 0;
  private file: FileHandle | undefined;
  private written = 0;

  async put(value: T): Promise<Ticket> {
    const text = stringifyJson(value);
    const ticket = { offset: this.written + this.buffered, length: Buffer.byteLength(text) };
    if (this.buffer.length === 0) this.buffer = Buffer.allocUnsafe(BUFFER_BYTES);
    if (this.buffered + ticket.length <= BUFFER_BYTES) {
      this.buffered += this.buffer.write(text, this.buffered);
      return ticket;
    }
    this.file ??= await openNamelessFile();
    await this.file.appendFile(this.buffer.subarray(0, this.buffered));
    await this.file.appendFile(text);
    this.written = ticket.offset + ticket.length;
    this.buffered = 0;
    return ticket;
  }

  get({ offset, length }: Ticket): T {
    const start = offset - this.written;
    if (!this.file || start >= 0) return parseJson<T>(this.buffer.toString("utf8", start, start + length));
    // Reads are many and small, and a trip through the thread pool for each would cost more than the read.
    const bytes = Buffer.allocUnsafe(length);
    readSync(this.file.fd, bytes, 0, length, offset);
    return parseJson<T>(bytes.toString());
  }

  async close(): Promise<void> {
    await this.file?.close();
  }
}
