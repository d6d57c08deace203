import { isJsonObject } from "../json";
import { Refusal } from "../refusal";
import { count } from "../text";
import { ExportCheck, mayBeFiltered, type Findings } from "./export-check";
import { eventLineSchema, EXPORT_FORMAT, otherLineSchema, type ExportLine, type Header } from "./export-lines";
import type { Trust } from "./seal-check";
import { AuditFault, Gap } from "./verifier";

/** Verifies JSON Lines as they are read. Text that is no export at all is refused, and is not a finding. */
export async function verifyExport(
  texts: AsyncIterable<string> | Iterable<string>,
  trust: Trust,
): Promise<Findings & { warnings: string[] }> {
  let check: ExportCheck | undefined;
  let header: Header | undefined;
  let ended = false;
  let number = 0;

  function take(line: ExportLine): void {
    if (ended) throw new AuditFault(null, null, `Line ${number} comes after the closing line.`);
    if ("seq" in line || line.kind !== "header") {
      (check ??= new ExportCheck(undefined, trust)).add(line);
      ended = !("seq" in line) && line.kind === "end";
    } else {
      if (check) throw new AuditFault(null, null, `Line ${number} is a header, but not the first line.`);
      if (line.format !== EXPORT_FORMAT) throw unreadable(`Its format is ${line.format}, not ${EXPORT_FORMAT}.`);
      check = new ExportCheck((header = line), trust);
    }
  }

  try {
    for await (const text of texts) {
      number++;
      // Trimming also drops a byte order mark.
      const trimmed = text.trim();
      if (trimmed === "") continue;
      take(parseLine(trimmed, number, check !== undefined));
    }
    if (!check) throw unreadable("It is empty.");
    if (header && !ended) throw new AuditFault(null, null, "The file is cut off: it has no closing line.");
    check.finish();
    return { ...check.findings(), warnings: warningsOf(check, header) };
  } catch (error) {
    if (!(error instanceof AuditFault)) throw error;
    if (error instanceof Gap && mayBeFiltered(header)) error.message += " If the export was filtered, use --partial.";
    return { ...(check ?? new ExportCheck(undefined, { partial: false })).findings(error), warnings: [] };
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

function warningsOf({ chains: { gaps, bare } }: ExportCheck, header: Header | undefined): string[] {
  return [
    bare.size > 0 &&
      `Content is missing from ${count(bare.size, "stream")}, and the export does not show that it was erased.`,
    !header && "The file has no header, so events or content cut from its end would not be noticed.",
    header?.content === false && "The export holds no content, so only its events were checked.",
    gaps > 0 && `The streams have ${count(gaps, "gap")}, across which the chain could not be checked.`,
  ].filter((warning) => warning !== false);
}

function unreadable(reason: string): Refusal {
  return new Refusal("malformed", "not_an_export", `This is not an audit export that can be read. ${reason}`);
}
