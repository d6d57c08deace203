import { createReadStream, existsSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Verification } from "../lib/contract/audit";
import { verifyExport } from "../lib/core/audit/verify-export";
import { count } from "../lib/core/text";
import { SetupError } from "../lib/server/setup-error";

const FINDING = 1;

export async function verify(file: string | undefined, partial: boolean): Promise<void> {
  if (partial && file === undefined) throw new SetupError("--partial is for a file. The database must have no gaps.");
  const { events, streams, blobs, first_fault } = await (file === undefined
    ? verifyStore()
    : verifyFile(file, partial));
  if (first_fault) {
    const { stream, seq, message } = first_fault;
    // The name comes from the file under suspicion, and must not be able to drive the terminal.
    const place = [stream !== null && `stream ${stream.replaceAll(/\p{Cc}/gu, "?")}`, seq !== null && `seq ${seq}`];
    const at = place.filter(Boolean).join(", ");
    console.log(`Verification failed${at && ` at ${at}`}: ${message}`);
    process.exitCode = FINDING;
  } else console.log(`Verified ${count(events, "event")} in ${count(streams, "stream")}, and ${count(blobs, "blob")}.`);
}

async function verifyFile(file: string, partial: boolean): Promise<Verification> {
  try {
    const lines = createInterface({
      input: file === "-" ? process.stdin : createReadStream(file),
      crlfDelay: Infinity,
    });
    const { warnings, ...verification } = await verifyExport(lines, { partial });
    for (const warning of warnings) console.error(`Warning: ${warning}`);
    return verification;
  } catch (cause) {
    throw new SetupError(`${file}: ${(cause as Error).message}`, { cause });
  }
}

async function verifyStore(): Promise<Verification> {
  const settings = (await import("../lib/server/settings")).readSettings(process.env);
  // Opening it would make an empty store, which would verify.
  if (!settings.databaseUrl && !existsSync(join(settings.dataDir, "database"))) {
    throw new SetupError(
      `There is no store in ${settings.dataDir}. Name a file, or set DATABASE_URL or SIGNALBOX_DATA_DIR.`,
    );
  }
  return (await import("./call-api")).callApi(settings, "/audit/verify");
}
