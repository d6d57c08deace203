import { randomBytes } from "node:crypto";
import { closeSync, mkdirSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { waitForLockSync } from "fs-native-extensions";
import { SetupError } from "../setup-error";

/** The secret in the data folder. The first caller generates it, and the lock makes all others read that one. */
export function storedSecret(dataDir: string): string {
  const file = openSecretFile(dataDir);
  try {
    waitForLockSync(file);
    const stored = readFileSync(file, "utf8").trim();
    if (stored !== "") return stored;
    const secret = randomBytes(32).toString("base64url");
    writeFileSync(file, secret);
    return secret;
  } finally {
    closeSync(file);
  }
}

function openSecretFile(dataDir: string): number {
  try {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    return openSync(join(dataDir, "secret"), "a+", 0o600);
  } catch (cause) {
    throw new SetupError(`SIGNALBOX_DATA_DIR: cannot write to ${dataDir} (${(cause as Error).message})`, { cause });
  }
}
