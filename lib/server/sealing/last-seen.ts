import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readCheckpoint, type Checkpoint } from "../../core/audit/checkpoint";
import { sha256 } from "../../core/hash";
import type { Services } from "../services";
import type { Settings } from "../settings";

const inMemory = new WeakMap<Settings, Checkpoint>();

/** The newest checkpoint that this server has seen. It is kept outside the database, which may be rewritten. */
export function lastSeen({ settings }: Services): Checkpoint | null {
  const file = lastSeenFile(settings);
  return inMemory.get(settings) ?? (existsSync(file) ? readCheckpoint(readFileSync(file, "utf8")) : null);
}

export function remember({ settings, log }: Services, checkpoint: Checkpoint): void {
  const known = inMemory.get(settings);
  if (known && known.size >= checkpoint.size) return;
  inMemory.set(settings, checkpoint);
  try {
    const draft = join(settings.dataDir, randomUUID());
    mkdirSync(settings.dataDir, { recursive: true, mode: 0o700 });
    writeFileSync(draft, checkpoint.note, { flush: true });
    renameSync(draft, lastSeenFile(settings));
  } catch (error) {
    if (!known) log.warn(`The last checkpoint will be forgotten at a restart: ${String(error)}`);
  }
}

/** One for each database, since a data folder may serve several in turn. */
export function lastSeenFile({ dataDir, databaseUrl }: Settings): string {
  const { host, pathname } = (databaseUrl && URL.parse(databaseUrl)) || {};
  return join(dataDir, databaseUrl ? `checkpoint-${sha256(`${host}${pathname}`).slice(0, 12)}` : "checkpoint");
}
