import { hashBlob, hashEvent, type AuditBlob, type Head } from "./chain";
import { ERASURE, type AuditEvent } from "./event";

/** Where the record is wrong. Verification stops at the first. */
export class AuditFault extends Error {
  constructor(
    readonly stream: string | null,
    readonly seq: number | null,
    message: string,
  ) {
    super(message);
  }
}

export class Gap extends AuditFault {}

export interface ChainFindings {
  ok: boolean;
  events: number;
  streams: number;
  blobs: number;
  first_fault: { stream: string | null; seq: number | null; message: string } | null;
}

/** Checks events as they come, each followed by its blob. It keeps only each stream's head; streams may interleave. */
export class Verifier {
  events = 0;
  blobs = 0;
  gaps = 0;
  /** The first event of each stream whose blob is missing, until an erasure accounts for it. */
  readonly bare = new Map<string, number>();
  private readonly heads = new Map<string, Head>();
  /** The newest event, until the blob that it names has come. */
  private namesBlob: AuditEvent | undefined;

  constructor(private readonly rules: { allowGaps: boolean; requireBlobs: boolean }) {}

  addEvent(event: AuditEvent): void {
    this.noteIfBare();
    const { stream, seq } = event;
    if (!hasItsHash(event)) throw new AuditFault(stream, seq, "The event does not match its hash.");

    const head = this.heads.get(stream);
    const next = (head?.seq ?? 0) + 1;
    if (seq < next) throw new AuditFault(stream, seq, `The event is repeated or out of order: ${next} was expected.`);
    if (seq > next) {
      if (!this.rules.allowGaps) throw new Gap(stream, next, `The event is missing: the next one found is ${seq}.`);
      this.gaps++;
    } else if (event.prev_hash !== (head?.hash ?? null)) {
      throw new AuditFault(stream, seq, "The event's prev_hash is not the hash of the event before it.");
    }
    this.heads.set(stream, { seq, hash: event.hash });
    if (event.type === ERASURE) this.bare.delete(stream);
    this.namesBlob = event.data.content_hash === undefined ? undefined : event;
    this.events++;
  }

  addBlob(blob: AuditBlob): void {
    const event = this.namesBlob;
    if (!event) throw new AuditFault(blob.stream, null, "A blob does not follow an event that names it.");
    const named = blob.stream === event.stream && blob.hash === event.data.content_hash;
    // With a salt of any other length, text could move between the salt and the content and keep the hash.
    if (!named || blob.salt.length !== 32 || !blob.content.isWellFormed() || hashBlob(blob) !== blob.hash) {
      throw new AuditFault(event.stream, event.seq, "The event's content does not match its content_hash.");
    }
    this.namesBlob = undefined;
    this.blobs++;
  }

  /** Call it after the last event. Where gaps are allowed, an erasure may be in one of them. */
  finish(): void {
    this.noteIfBare();
    const [first] = this.bare;
    if (first && !this.rules.allowGaps) throw new AuditFault(...first, "The event's content is missing.");
  }

  findings(fault?: AuditFault): ChainFindings {
    return {
      ok: !fault,
      events: this.events,
      streams: this.heads.size,
      blobs: this.blobs,
      first_fault: fault ? { stream: fault.stream, seq: fault.seq, message: fault.message } : null,
    };
  }

  private noteIfBare(): void {
    const event = this.namesBlob;
    if (event && this.rules.requireBlobs && !this.bare.has(event.stream)) this.bare.set(event.stream, event.seq);
    this.namesBlob = undefined;
  }
}

function hasItsHash(event: AuditEvent): boolean {
  try {
    return hashEvent(event) === event.hash;
  } catch {
    // RFC 8785 has no form for half a surrogate pair or an infinite number, so no true event holds one.
    return false;
  }
}
