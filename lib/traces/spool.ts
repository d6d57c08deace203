import { randomUUID } from "node:crypto";
import { open, unlink, type FileHandle } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseJson, stringifyJson } from "../core/json";

const BUFFER_BYTES = 8 * 1024 * 1024;

export interface Ticket {
  offset: number;
  length: number;
}

/** Holds values until the end of the input. Beyond a few megabytes they go to a temporary file. */
export class Spool<T> {
  private buffer: Buffer | undefined;
  private buffered = 0;
  private file: FileHandle | undefined;
  private written = 0;

  async put(value: T): Promise<Ticket> {
    const text = stringifyJson(value);
    const ticket = { offset: this.written + this.buffered, length: Buffer.byteLength(text) };
    this.buffer ??= Buffer.allocUnsafe(BUFFER_BYTES);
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

  async get({ offset, length }: Ticket): Promise<T> {
    const start = offset - this.written;
    const bytes = start >= 0 ? this.buffer?.subarray(start, start + length) : await this.read(offset, length);
    return parseJson<T>(String(bytes));
  }

  async close(): Promise<void> {
    await this.file?.close();
  }

  private async read(offset: number, length: number): Promise<Buffer> {
    const bytes = Buffer.allocUnsafe(length);
    await this.file?.read(bytes, 0, length, offset);
    return bytes;
  }
}

/** Traces hold private data. Without a name, the file is gone when the process ends, however it ends. */
async function openNamelessFile(): Promise<FileHandle> {
  const path = join(tmpdir(), `signalbox-${randomUUID()}`);
  const file = await open(path, "ax+", 0o600);
  await unlink(path);
  return file;
}
