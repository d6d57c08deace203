import { count } from "../lib/core/text";

const FIRST_AFTER_MS = 1000;
const EVERY_MS = 200;
const ERASE_LINE = "\r\x1b[K";

/** One line on a terminal that says how far a long check has come. Anywhere else, it is silent. */
export class Progress {
  private bytes = 0;
  private size = 0;
  private runs = 0;
  private isShown = false;
  private due = Date.now() + FIRST_AFTER_MS;

  constructor(private readonly stream: { isTTY?: boolean; write: (text: string) => unknown }) {}

  /** `size` is 0 where it is not known. */
  async *follow(chunks: AsyncIterable<Uint8Array>, size: number): AsyncGenerator<Uint8Array> {
    this.size = size;
    for await (const chunk of chunks) {
      this.bytes += chunk.length;
      this.show();
      yield chunk;
    }
  }

  countRun(): void {
    this.runs += 1;
    this.show();
  }

  clear(): void {
    if (this.isShown) this.stream.write(ERASE_LINE);
    this.isShown = false;
  }

  private show(): void {
    if (!this.stream.isTTY || Date.now() < this.due) return;
    const share = this.size > 0 ? ` (${Math.floor((100 * this.bytes) / this.size)}%)` : "";
    this.stream.write(
      `${ERASE_LINE}Read ${Math.round(this.bytes / 1e6)} MB${share}, checked ${count(this.runs, "run")}`,
    );
    this.isShown = true;
    this.due = Date.now() + EVERY_MS;
  }
}
