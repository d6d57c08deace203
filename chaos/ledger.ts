import { appendFileSync, closeSync, openSync, readSync } from "node:fs";

/** What agents and operators know for themselves, whatever Signalbox says. */
export type Entry =
  | { kind: "opened"; run: string; name: string }
  | { kind: "finished"; name: string }
  /** Writing this entry is the tool's side effect. Its output is the attempt's id. */
  | { kind: "ran"; run: string; step: string; attempt: string }
  /** The server answered this attempt's result with a 200. */
  | { kind: "acknowledged"; attempt: string }
  /** Written before the request is sent. */
  | { kind: "deciding"; run: string; step: string | null; id: string; action: string }
  /** The server said that this escalation or patch has this outcome. */
  | { kind: "decided"; id: string; outcome: string }
  | { kind: "server_error"; path: string };

export function ofKind<Kind extends Entry["kind"]>(entries: Entry[], kind: Kind): Extract<Entry, { kind: Kind }>[] {
  return entries.filter((entry) => entry.kind === kind) as Extract<Entry, { kind: Kind }>[];
}

/** One file that all processes append to. So its order is the order of events, and `kill -9` loses none of it. */
export class Ledger {
  readonly #entries: Entry[] = [];
  #position = 0;

  constructor(readonly file: string) {}

  write(entry: Entry): void {
    appendFileSync(this.file, `${JSON.stringify(entry)}\n`);
  }

  read(): Entry[] {
    const file = openSync(this.file, "a+");
    const buffer = Buffer.allocUnsafe(65_536);
    for (;;) {
      const text = buffer.toString("latin1", 0, readSync(file, buffer, { position: this.#position }));
      const lines = text.split("\n").slice(0, -1);
      if (lines.length === 0) break;
      this.#entries.push(...lines.map((line) => JSON.parse(line) as Entry));
      this.#position += text.lastIndexOf("\n") + 1;
    }
    closeSync(file);
    return this.#entries;
  }
}
