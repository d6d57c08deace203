import { randomBytes } from "node:crypto";
import { closeSync, existsSync, mkdirSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { waitForLockSync } from "fs-native-extensions";
import { SetupError } from "../setup-error";

/** The secret in the data folder. The first caller generates or gives it, and the lock makes all others read that one. */
export function storedSecret(dataDir: string, secret = randomBytes(32).toString("base64url")): string {
  const file = openSecretFile(dataDir);
  try {
    waitForLockSync(file);
    const stored = readFileSync(file, "utf8").trim();
    if (stored !== "") return stored;
    writeFileSync(file, secret);
    return secret;
  } finally {
    closeSync(file);
  }
}

/** Generates none. */
export function readStoredSecret(dataDir: string): string | null {
  const file = join(dataDir, "secret");
  return (existsSync(file) && readFileSync(file, "utf8").trim()) || null;
}

function openSecretFile(dataDir: string): number {
  try {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    return openSync(join(dataDir, "secret"), "a+", 0o600);
  } catch (cause) {
    throw new SetupError(`SIGNALBOX_DATA_DIR: cannot write to ${dataDir} (${(cause as Error).message})`, { cause });
  }
}
