import type { Checkpoint } from "../../core/audit/checkpoint";
import { consistencySpans, provesConsistency, type Tree } from "../../core/audit/merkle";
import { Refusal } from "../../core/refusal";
import type { Sql } from "../database/database";
import type { Services } from "../services";
import { lastSeen, lastSeenFile } from "./last-seen";
import { readHashes, storedCheckpoint, storedTree } from "./stored-tree";

/**
 * The stored checkpoint and its tree, if they continue what this server has seen. Two checkpoints that contradict each
 * other must never be signed, or the key would vouch for a forgery.
 */
export async function soundHead(db: Sql, services: Services): Promise<{ checkpoint: Checkpoint | null; tree: Tree }> {
  const seen = lastSeen(services);
  const checkpoint = await storedCheckpoint(db);
  const tree = await storedTree(db, checkpoint?.size ?? 0);
  if (checkpoint && checkpoint.root !== tree.root)
    throw sealingStopped("the stored tree is not the one that was signed.");
  if (!seen || (await grewFrom(db, seen, checkpoint))) return { checkpoint, tree };
  throw sealingStopped(
    `the log does not continue the ${seen.size} events that this server saw sealed. If a backup was restored on purpose, ` +
      `stop the server, remove ${lastSeenFile(services.settings)}, and start it with a new signing key.`,
  );
}

export function sealingStopped(cause: string): Refusal {
  return new Refusal("conflict", "log_forked", `Sealing has stopped: ${cause}`);
}

async function grewFrom(db: Sql, older: Checkpoint, newer: Checkpoint | null): Promise<boolean> {
  if (newer?.origin !== older.origin) return false;
  const spans = older.size > 0 && older.size < newer.size ? consistencySpans(older.size, newer.size) : [];
  return provesConsistency(older, newer, spans.length === 0 ? [] : spans.map(await readHashes(db, spans)));
}
