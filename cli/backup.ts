import { createWriteStream, existsSync, openSync, renameSync, rmSync } from "node:fs";
import type { Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import pino from "pino";
import { readStoredSecret } from "../lib/server/access/stored-secret";
import { writeBackup } from "../lib/server/backup/write-backup";
import { connectDriver } from "../lib/server/database/open-driver";
import { readSettings, type Settings } from "../lib/server/settings";
import { SetupError } from "../lib/server/setup-error";
import { reachStore, requireStore } from "./reach-store";

export async function backup(file: string): Promise<void> {
  const settings = readSettings(process.env);
  requireStore(settings);
  await (file === "-" ? backUpTo(settings, process.stdout) : backUpToFile(settings, file));
  console.error(
    settings.hasOwnSecret || readStoredSecret(settings.dataDir) === null
      ? "The backup does not hold the servers' SIGNALBOX_SECRET. Keep that too."
      : "The backup holds the generated secret. Whoever reads it can sign in, and sign checkpoints.",
  );
}

/** The file has its name only once it is whole. */
async function backUpToFile(settings: Settings, file: string): Promise<void> {
  if (existsSync(file)) throw new SetupError(`${file} exists. A backup replaces no file.`);
  const draft = `${file}.${process.pid}.partial`;
  try {
    await backUpTo(settings, createWriteStream(draft, { fd: openSync(draft, "wx", 0o600), flush: true }));
    renameSync(draft, file);
  } catch (cause) {
    rmSync(draft, { force: true });
    throw cause instanceof SetupError ? cause : new SetupError(`${file}: ${(cause as Error).message}`, { cause });
  }
  console.log(`Wrote ${file}.`);
}

function backUpTo(settings: Settings, output: Writable): Promise<void> {
  return reachStore(settings.dataDir, {
    async here() {
      // It does not migrate, so a new release can back up the store that it is about to upgrade.
      const driver = await connectDriver(settings, pino({ level: "warn" }, process.stderr));
      const writing = driver.transaction(({ execute }) => writeBackup((sql) => execute(sql), settings, output));
      await writing.finally(() => driver.close());
    },
    request: (url, token) => new Request(`${url}/backup`, { headers: { authorization: `Bearer ${token}` } }),
    async read({ ok, status, body }) {
      if (!ok || !body) throw new SetupError(`The server that holds the store answered ${status}.`);
      await pipeline(body, output);
    },
  });
}
