/** The bytes of one top-level JSON value, or of one item of a top-level list. They may not be valid JSON. */
export interface RawRecord {
  kind: "record";
  line: number;
  bytes: Uint8Array;
  depth: number;
  inList: boolean;
  /** False when it ended before its brackets closed. */
  isClosed: boolean;
}

/** The end of a top-level list that was never closed. */
export interface CutList {
  kind: "list_cut";
  line: number;
  lastLine: number;
}

/** `list_edge` is the start or the proper end of a top-level list. */
export type Piece = RawRecord | CutList | { kind: "list_edge" };

const [TAB, NEWLINE, RETURN, SPACE, QUOTE, COMMA, COLON] = [0x09, 0x0a, 0x0d, 0x20, 0x22, 0x2c, 0x3a];
const [OPEN_LIST, BACKSLASH, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [0x5b, 0x5c, 0x5d, 0x7b, 0x7d];
const BYTE_ORDER_MARK = [0xef, 0xbb, 0xbf];

interface OpenRecord {
  line: number;
  /** Its indentation. A later line that is indented no further may be the start of the next record. */
  margin: number;
  chunks: Uint8Array[];
  length: number;
  /** Where such lines start. */
  seams: { offset: number; line: number }[];
  /** Opened by no bracket: a scalar, or text that is not JSON. */
  isBare: boolean;
  /** A line ended inside a string, so its brackets can no longer be counted. */
  isBroken: boolean;
  depth: number;
  deepest: number;
}

/**
 * Finds where records start and end, without parsing them, so that one document, a list and JSON Lines all stream
 * the same way. Streaming JSON parsers stop at the first fault; this goes on at the next line that starts a record.
 */
export class RecordSplitter {
  private pieces: Piece[] = [];
  private record: OpenRecord | undefined;
  private inList = false;
  private listLine = 0;
  private inString = false;
  private isEscaped = false;
  /** The last byte that was not white space, and its line. */
  private previous = 0;
  private previousLine = 0;
  private indent = 0;
  private chunk: Uint8Array = new Uint8Array();
  /** Where in the chunk the open record starts. */
  private from = 0;

  constructor(private line = 1) {}

  push(chunk: Uint8Array): Piece[] {
    this.chunk = chunk;
    this.from = 0;
    for (let at = 0; at < chunk.length; at++) {
      if (this.inString) at = this.skipString(at);
      const byte = chunk[at];
      if (byte === undefined) break;
      if (byte === NEWLINE) this.endLine(at);
      else if (this.inString) this.inString = false;
      else if (byte === SPACE || byte === TAB || byte === RETURN) this.indent += 1;
      else if (this.record || !BYTE_ORDER_MARK.includes(byte)) this.take(byte, at);
    }
    this.keep(chunk.length);
    return this.pieces.splice(0);
  }

  end(): Piece[] {
    this.close(this.chunk.length, false);
    if (this.inList) this.cutList();
    return this.pieces.splice(0);
  }

  /** The position of the quote or line break that ends the string, or the end of the chunk. */
  private skipString(start: number): number {
    const { chunk } = this;
    let { isEscaped } = this;
    let at = start;
    for (; at < chunk.length; at++) {
      const byte = chunk[at];
      if (byte === NEWLINE || (byte === QUOTE && !isEscaped)) break;
      isEscaped = byte === BACKSLASH && !isEscaped;
    }
    this.isEscaped = isEscaped;
    return at;
  }

  private endLine(at: number): void {
    const { record } = this;
    if (record && (record.isBare || (this.inString && record.line === this.line))) this.close(at, false);
    else if (record && this.inString) record.isBroken = true;
    this.inString = this.isEscaped = false;
    this.line += 1;
    this.indent = 0;
  }

  private take(byte: number, at: number): void {
    const opens = byte === OPEN_OBJECT || byte === OPEN_LIST;
    const closes = byte === CLOSE_OBJECT || byte === CLOSE_LIST;
    const startsLine = this.previousLine !== this.line;
    const valueMayFollow = this.previous === COMMA || this.previous === COLON || this.previous === OPEN_LIST;

    if (this.record && startsLine && !closes && this.indent <= this.record.margin) {
      if (opens && (this.record.isBroken || !valueMayFollow)) this.close(at, false);
      else this.record.seams.push({ offset: this.record.length + at - this.from, line: this.line });
    }
    if (this.record && this.inList) {
      const endsList = byte === CLOSE_LIST && (this.record.isBare || (startsLine && this.indent < this.record.margin));
      if (endsList || (this.record.isBare && byte === COMMA)) this.close(at, false);
    }
    if (!this.record && byte !== COMMA) {
      if (this.inList && byte !== CLOSE_LIST && !valueMayFollow) this.cutList();
      if (byte === (this.inList ? CLOSE_LIST : OPEN_LIST)) {
        this.inList = !this.inList;
        this.listLine = this.line;
        this.pieces.push({ kind: "list_edge" });
      } else {
        this.open(at, startsLine ? this.indent : 0, !opens);
      }
    }
    this.previous = byte;
    this.previousLine = this.line;

    const { record } = this;
    if (!record || record.isBroken) return;
    if (byte === QUOTE) this.inString = true;
    else if (opens) record.deepest = Math.max(record.deepest, ++record.depth);
    else if (closes && --record.depth === 0 && !record.isBare) this.close(at + 1, true);
  }

  private open(at: number, margin: number, isBare: boolean): void {
    const { line } = this;
    this.record = { line, margin, chunks: [], length: 0, seams: [], isBare, isBroken: false, depth: 0, deepest: 0 };
    this.from = at;
  }

  private keep(upTo: number): void {
    if (!this.record) return;
    this.record.chunks.push(this.chunk.subarray(this.from, upTo));
    this.record.length += upTo - this.from;
    this.from = upTo;
  }

  private close(upTo: number, isClosed: boolean): void {
    this.keep(upTo);
    const { record, inList } = this;
    if (!record) return;
    this.record = undefined;
    const { line, seams } = record;
    const bytes = Buffer.concat(record.chunks);
    if (isClosed || seams.length === 0) {
      const depth = record.deepest + Number(inList);
      this.pieces.push({ kind: "record", line, bytes, depth, inList, isClosed: isClosed || record.isBare });
      return;
    }
    // A line that was cut where a value may follow has swallowed the lines after it.
    [{ offset: 0, line }, ...seams].forEach((seam, index) => {
      const splitter = new RecordSplitter(seam.line);
      const pieces = [...splitter.push(bytes.subarray(seam.offset, seams[index]?.offset)), ...splitter.end()];
      for (const piece of pieces) this.pieces.push(piece);
    });
  }

  private cutList(): void {
    this.inList = false;
    this.pieces.push({ kind: "list_cut", line: this.listLine, lastLine: this.previousLine });
  }
}
