import { createReadStream, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Verification } from "../lib/contract/audit";
import { isSignedBy, readCheckpoint, readPublicKeys } from "../lib/core/audit/checkpoint";
import type { Findings } from "../lib/core/audit/export-check";
import type { Trust } from "../lib/core/audit/seal-check";
import { verifyExport } from "../lib/core/audit/verify-export";
import { count } from "../lib/core/text";
import { SetupError } from "../lib/server/setup-error";

const FINDING = 1;

export interface VerifyOptions {
  checkpoint?: string;
  key?: string;
  partial?: boolean;
}

export async function verify(
  file: string | undefined,
  { checkpoint, key, partial = false }: VerifyOptions,
): Promise<void> {
  if (partial && file === undefined) throw new SetupError("--partial is for a file. The database must have no gaps.");
  const trust: Trust = {
    held: checkpoint === undefined ? [] : [readFile(checkpoint, readCheckpoint)],
    keys: key === undefined ? undefined : readFile(key, readPublicKeys),
    partial,
  };
  const { events, streams, blobs, unsealed, first_fault } = await (file === undefined
    ? verifyStore(trust)
    : verifyFile(file, trust));
  if (!trust.keys) console.error("Warning: No public key was given, so no signature was checked.");
  if (first_fault) {
    const { stream, seq, message } = first_fault;
    // The name comes from the file under suspicion, and must not be able to drive the terminal.
    const place = [stream !== null && `stream ${stream.replaceAll(/\p{Cc}/gu, "?")}`, seq !== null && `seq ${seq}`];
    const at = place.filter(Boolean).join(", ");
    console.log(`Verification failed${at && ` at ${at}`}: ${message}`);
    process.exitCode = FINDING;
  } else {
    console.log(`Verified ${count(events, "event")} in ${count(streams, "stream")}, and ${count(blobs, "blob")}.`);
    console.log(`${events - unsealed} sealed, ${unsealed} unsealed.`);
    for (const { size } of trust.held ?? [])
      console.log(`The log has only grown since the checkpoint of ${count(size, "event")}.`);
  }
}

function readFile<Content>(file: string, read: (text: string) => Content): Content {
  try {
    return read(readFileSync(file, "utf8"));
  } catch (cause) {
    throw new SetupError(`${file}: ${(cause as Error).message}`, { cause });
  }
}

async function verifyFile(file: string, trust: Trust): Promise<Findings> {
  try {
    const lines = createInterface({
      input: file === "-" ? process.stdin : createReadStream(file),
      crlfDelay: Infinity,
    });
    const { warnings, ...verification } = await verifyExport(lines, trust);
    for (const warning of warnings) console.error(`Warning: ${warning}`);
    return verification;
  } catch (cause) {
    throw new SetupError(`${file}: ${(cause as Error).message}`, { cause });
  }
}

async function verifyStore({ held = [], keys }: Trust): Promise<Findings> {
  const settings = (await import("../lib/server/settings")).readSettings(process.env);
  // Opening it would make an empty store, which would verify.
  if (!settings.databaseUrl && !existsSync(join(settings.dataDir, "database"))) {
    throw new SetupError(
      `There is no store in ${settings.dataDir}. Name a file, or set DATABASE_URL or SIGNALBOX_DATA_DIR.`,
    );
  }
  const query = new URLSearchParams(held.map(({ note }) => ["checkpoint", note]));
  const found = await (await import("./call-api")).callApi<Verification>(settings, `/audit/verify?${query}`);
  const notes = [found.checkpoint ?? "", ...held.map(({ note }) => note)];
  if (!found.ok || !keys || notes.every((note) => isSignedBy(note, keys))) return found;
  const message = found.checkpoint
    ? "A checkpoint is signed by none of the keys."
    : "The log has no checkpoint, so no key can vouch for it.";
  return { ...found, ok: false, first_fault: { stream: null, seq: null, message } };
}
