import { isJsonObject } from "../json";
import { Refusal } from "../refusal";
import { count } from "../text";
import { eventLineSchema, EXPORT_FORMAT, otherLineSchema, type ExportLine } from "./export-lines";
import { AuditFault, Gap, Verifier, type Findings } from "./verifier";

type Header = Extract<ExportLine, { kind: "header" }>;

/** These select whole streams. Any other filter leaves gaps. */
const WHOLE_STREAM_FILTERS = ["run_id", "label"];

/** Verifies JSON Lines as they are read. Text that is no export at all is refused, and is not a finding. */
export async function verifyExport(
  texts: AsyncIterable<string> | Iterable<string>,
  { partial }: { partial: boolean },
): Promise<Findings & { warnings: string[] }> {
  const rules = { allowGaps: partial, requireBlobs: false };
  const verifier = new Verifier(rules);
  let header: Header | undefined;
  let ended = false;
  let started = false;
  let number = 0;

  function take(line: ExportLine): void {
    if (ended) throw new AuditFault(null, null, `Line ${number} comes after the closing line.`);
    if ("seq" in line) verifier.addEvent(line);
    else if (line.kind === "blob") verifier.addBlob(line);
    else if (line.kind === "end") {
      checkClosingLine(verifier, line);
      ended = true;
    } else {
      if (started) throw new AuditFault(null, null, `Line ${number} is a header, but not the first line.`);
      if (line.format !== EXPORT_FORMAT) throw unreadable(`Its format is ${line.format}, not ${EXPORT_FORMAT}.`);
      header = line;
      rules.requireBlobs = line.content;
    }
  }

  try {
    for await (const text of texts) {
      number++;
      // Trimming also drops a byte order mark.
      const trimmed = text.trim();
      if (trimmed === "") continue;
      take(parseLine(trimmed, number, started));
      started = true;
    }
    if (!started) throw unreadable("It is empty.");
    if (header && !ended) throw new AuditFault(null, null, "The file is cut off: it has no closing line.");
    return { ...verifier.findings(), warnings: warningsOf(verifier, header) };
  } catch (error) {
    if (!(error instanceof AuditFault)) throw error;
    if (error instanceof Gap && mayBeFiltered(header)) error.message += " If the export was filtered, use --partial.";
    return { ...verifier.findings(error), warnings: [] };
  }
}

function parseLine(text: string, number: number, started: boolean): ExportLine {
  const value = jsonOrUndefined(text);
  if (isJsonObject(value)) {
    const { data } = ("seq" in value ? eventLineSchema : otherLineSchema).safeParse(value);
    if (data) return data;
    if (typeof value.stream === "string" && typeof value.seq === "number") {
      throw new AuditFault(value.stream, value.seq, `Line ${number} does not have exactly the fields of an event.`);
    }
  }
  if (!started) throw unreadable("It starts with neither a header nor an event. Only JSON Lines can be verified.");
  throw new AuditFault(null, null, `Line ${number} is damaged or cut off.`);
}

function jsonOrUndefined(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function checkClosingLine(verifier: Verifier, { events, blobs }: { events: number; blobs: number }): void {
  verifier.requireLastBlob();
  if (events === verifier.events && blobs === verifier.blobs) return;
  const stated = `${count(events, "event")} and ${count(blobs, "blob")}`;
  const found = `${count(verifier.events, "event")} and ${count(verifier.blobs, "blob")}`;
  throw new AuditFault(null, null, `The closing line counts ${stated}, but the file holds ${found}.`);
}

function mayBeFiltered(header: Header | undefined): boolean {
  return !header || Object.keys(header.filters).some((filter) => !WHOLE_STREAM_FILTERS.includes(filter));
}

function warningsOf({ gaps }: Verifier, header: Header | undefined): string[] {
  return [
    !header && "The file has no header, so events or content cut from its end would not be noticed.",
    header?.content === false && "The export holds no content, so only its events were checked.",
    gaps > 0 && `The streams have ${count(gaps, "gap")}, across which the chain could not be checked.`,
  ].filter((warning) => warning !== false);
}

function unreadable(reason: string): Refusal {
  return new Refusal("malformed", "not_an_export", `This is not an audit export that can be read. ${reason}`);
}
