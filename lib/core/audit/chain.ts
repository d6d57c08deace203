import canonicalize from "canonicalize";
import { sha256 } from "../hash";
import { stringifyJson, type JsonObject } from "../json";
import type { AuditEvent, NewEvent } from "./event";
import { hashLeaf } from "./merkle";

/** The newest event of a stream. */
export interface Head {
  seq: number;
  hash: string;
}

/** `content` is JSON text. `salt` is 32 hex digits, and keeps erased content from being guessed from its hash. */
export interface AuditBlob {
  stream: string;
  hash: string;
  salt: string;
  content: string;
}

/** The SHA-256 of the RFC 8785 form of an event's other seven fields. */
export function hashEvent({ stream, seq, at, actor, type, data, prev_hash }: Omit<AuditEvent, "hash">): string {
  // Only `data` has keys to sort. The rest is in order here, and the native function writes it twice as fast.
  const before = JSON.stringify({ actor: { id: actor.id, name: actor.name, role: actor.role, type: actor.type }, at });
  const after = JSON.stringify({ prev_hash, seq, stream, type });
  return sha256(`${before.slice(0, -1)},"data":${canonicalize(data)},${after.slice(1)}`);
}

export type Sealed = Pick<AuditEvent, "stream" | "seq" | "hash">;

/** A leaf names its event's place too, so that the tree can say which event is missing. */
export function leafOf({ stream, seq, hash }: Sealed): string {
  return hashLeaf(Buffer.from(`${stream} ${seq} ${hash}`));
}

export function hashBlob({ salt, content }: Pick<AuditBlob, "salt" | "content">): string {
  return sha256(salt + content);
}

export function chain(
  stream: string,
  head: Head | null,
  newEvents: readonly NewEvent[],
  newSalt: () => string,
): { events: AuditEvent[]; blobs: AuditBlob[] } {
  const events: AuditEvent[] = [];
  const blobs: AuditBlob[] = [];
  for (const { at, actor, type, data, content } of newEvents) {
    const salted = content && { salt: newSalt(), content: stringifyJson(content) };
    const blob = salted && { stream, hash: hashBlob(salted), ...salted };
    const previous = events.at(-1) ?? head;
    // Only what the table stores is hashed: these four fields of the actor, and a time in milliseconds.
    const event = {
      stream,
      seq: (previous?.seq ?? 0) + 1,
      at: new Date(at).toISOString(),
      actor: { type: actor.type, id: actor.id, name: actor.name, role: actor.role },
      type,
      data: (blob ? { ...data, content_hash: blob.hash } : data) as JsonObject,
      prev_hash: previous?.hash ?? null,
    };
    events.push({ ...event, hash: hashEvent(event) });
    if (blob) blobs.push(blob);
  }
  return { events, blobs };
}
