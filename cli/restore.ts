import { createReadStream } from "node:fs";
import pino from "pino";
import { count } from "../lib/core/text";
import { storedSecret } from "../lib/server/access/stored-secret";
import { readBackup } from "../lib/server/backup/read-backup";
import { restoreBackup } from "../lib/server/backup/restore-backup";
import { connectDriver } from "../lib/server/database/open-driver";
import { readSettings, type Settings } from "../lib/server/settings";
import { SetupError } from "../lib/server/setup-error";

export async function restore(file: string): Promise<void> {
  const settings = readSettings(process.env);
  const backup = await readBackup(file === "-" ? process.stdin : createReadStream(file));
  const { secret, created_at } = backup.header;
  if (secret !== null) adoptSecret(settings, secret);
  else console.error("The backup holds no secret. Serve it with the SIGNALBOX_SECRET that its servers had.");

  const driver = await connectDriver(settings, pino({ level: "warn" }, process.stderr));
  const { rows, skipped } = await restoreBackup(driver, backup).finally(() => driver.close());
  if (skipped.length > 0) console.error(`Left out tables that are not Signalbox's: ${skipped.join(", ")}.`);
  const place = settings.databaseUrl ? "PostgreSQL" : settings.dataDir;
  console.log(`Restored ${count(rows, "row")} into ${place}, as they were at ${created_at}.`);
}

/** With another secret, the checkpoints would not verify and the channels' destinations could not be read. */
function adoptSecret(settings: Settings, secret: string): void {
  const { hasOwnSecret, dataDir } = settings;
  if (hasOwnSecret) {
    if (settings.secret === secret) return;
    throw new SetupError(
      `SIGNALBOX_SECRET is not the backup's secret. Unset it: the backup's is then written to ${dataDir}, to copy from.`,
    );
  }
  if (storedSecret(dataDir, secret) === secret) return;
  throw new SetupError(`${dataDir} holds the secret of another store. Set SIGNALBOX_DATA_DIR to a new folder.`);
}
