import { count } from "../text";
import { readCheckpoint } from "./checkpoint";
import type { ExportLine, Header } from "./export-lines";
import { SealCheck, type Trust } from "./seal-check";
import { AuditFault, Verifier, type ChainFindings } from "./verifier";

/** These select whole streams. Any other filter leaves gaps. */
const WHOLE_STREAM_FILTERS = ["run_id", "label"];

export interface Findings extends ChainFindings {
  /** Events that no trusted checkpoint covers. Only their chains vouch for them. */
  unsealed: number;
}

/** Checks the lines of an export as they come, whether from a file or straight from the database. */
export class ExportCheck {
  readonly chains: Verifier;
  private readonly seals: SealCheck;
  private sealed = 0;

  constructor(header: Header | undefined, trust: Trust) {
    this.chains = new Verifier({
      allowGaps: trust.partial && (header?.order !== "stream" || mayBeFiltered(header)),
      requireBlobs: header?.content ?? false,
    });
    const own = header?.checkpoint ? readCheckpoint(header.checkpoint) : null;
    this.seals = new SealCheck(own, header?.order !== "stream", trust);
  }

  add(line: Exclude<ExportLine, Header>): void {
    if ("seq" in line) {
      this.chains.addEvent(line);
      this.seals.addEvent(line);
    } else if (line.kind === "blob") this.chains.addBlob(line);
    else if (line.kind === "proof") this.seals.addProof(line.index, line.path);
    else if (line.kind === "consistency") this.seals.addConsistency(line.size, line.path);
    else if (line.kind === "lost") {
      const what = line.replaced
        ? "Another event stands in the place of the one that was sealed."
        : "The event was sealed, but is missing.";
      throw new AuditFault(line.stream, line.event_seq, what);
    } else this.checkCounts(line);
  }

  /** Call it after the last line. */
  finish(): void {
    this.chains.finish();
    this.sealed = this.seals.finish();
  }

  findings(fault?: AuditFault): Findings {
    return { ...this.chains.findings(fault), unsealed: fault ? 0 : this.chains.events - this.sealed };
  }

  private checkCounts({ events, blobs }: { events: number; blobs: number }): void {
    const { chains } = this;
    chains.finish();
    if (events === chains.events && blobs === chains.blobs) return;
    const stated = `${count(events, "event")} and ${count(blobs, "blob")}`;
    const found = `${count(chains.events, "event")} and ${count(chains.blobs, "blob")}`;
    throw new AuditFault(null, null, `The closing line counts ${stated}, but the file holds ${found}.`);
  }
}

export function mayBeFiltered(header: Header | undefined): boolean {
  return !header || Object.keys(header.filters).some((filter) => !WHOLE_STREAM_FILTERS.includes(filter));
}
