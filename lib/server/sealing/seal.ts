import { randomBytes } from "node:crypto";
import { SYSTEM } from "../../core/actor";
import { leafOf, type Sealed } from "../../core/audit/chain";
import {
  isSignedBy,
  publicKeyOf,
  readCheckpoint,
  signCheckpoint,
  type Checkpoint,
  type PublicKey,
} from "../../core/audit/checkpoint";
import type { Tree } from "../../core/audit/merkle";
import { recordSystemEvent } from "../audit/system-events";
import type { SqlTx } from "../database/database";
import { isDuplicate } from "../database/failures";
import type { Services } from "../services";
import { lastSeen, remember } from "./last-seen";
import { signingKey } from "./signing-key";
import { sealingStopped, soundHead } from "./sound-head";
import { SMALLEST_STORED } from "./stored-tree";

const BATCH = 5000;

/** For the background. With nothing to seal, it takes no lock. */
export async function sealIfDue(services: Services): Promise<void> {
  const [{ due = false, checkpoint = null } = {}] = await services.database.direct.query<{
    due: boolean;
    checkpoint: string | null;
  }>("SELECT EXISTS (SELECT FROM unsealed_event) AS due, checkpoint FROM log_head");
  // What another replica sealed is checked and remembered too.
  if (due || (checkpoint && readCheckpoint(checkpoint).root) !== (lastSeen(services)?.root ?? null))
    await seal(services);
}

/** Seals all that has committed, and returns the checkpoint that covers it. Replicas take turns. */
export async function seal(services: Services): Promise<Checkpoint> {
  for (;;) {
    const { checkpoint, added } = await services.database.direct.transaction((tx) => sealBatch(tx, services));
    remember(services, checkpoint);
    if (added < BATCH) return checkpoint;
  }
}

async function sealBatch(tx: SqlTx, services: Services): Promise<{ checkpoint: Checkpoint; added: number }> {
  await tx.query("SELECT id FROM log_head FOR UPDATE");
  const { checkpoint: before, tree } = await soundHead(tx, services);

  const origin = before?.origin ?? `signalbox/${randomBytes(8).toString("hex")}`;
  const key = signingKey(services.settings);
  const publicKey = publicKeyOf(origin, key);
  if (before && !isSignedBy(before.note, [publicKey])) await recordNewKey(tx, publicKey);

  const added = await addLeaves(tx, tree).catch((error: unknown) => {
    throw isDuplicate(error) ? sealingStopped("a new event stands in the place of one that was sealed.") : error;
  });
  const checkpoint = signCheckpoint(origin, tree, key);
  if (checkpoint.note !== before?.note) await tx.query("UPDATE log_head SET checkpoint = $1", [checkpoint.note]);
  return { checkpoint, added };
}

async function recordNewKey(tx: SqlTx, { text: key }: PublicKey): Promise<void> {
  const known = await tx.query("SELECT seq FROM audit_event WHERE type = 'log.key_changed' AND data->>'key' = $1", [
    key,
  ]);
  if (known.length === 0) await recordSystemEvent(tx, { actor: SYSTEM, type: "log.key_changed", data: { key } });
}

/** A stream's events commit in order and their positions rise, so they are sealed in order too. */
async function addLeaves(tx: SqlTx, tree: Tree): Promise<number> {
  const events = await tx.query<Sealed>(
    `WITH taken AS (
       DELETE FROM unsealed_event WHERE position <= (
         SELECT max(position) FROM (SELECT position FROM unsealed_event ORDER BY position LIMIT ${BATCH}) AS batch
       ) RETURNING *
     ), leaves AS (
       INSERT INTO log_leaf (index, stream, seq, hash)
       SELECT $1::bigint + row_number() OVER (ORDER BY position) - 1, stream, seq, hash FROM taken RETURNING *
     )
     SELECT stream, seq, hash FROM leaves ORDER BY index`,
    [tree.size],
  );
  const nodes = events.flatMap((event) => tree.add(leafOf(event))).filter(({ size }) => size >= SMALLEST_STORED);
  if (nodes.length > 0) {
    await tx.query(
      "INSERT INTO log_node (size, start, hash) SELECT * FROM unnest($1::bigint[], $2::bigint[], $3::text[])",
      (["size", "start", "hash"] as const).map((column) => nodes.map((node) => node[column])),
    );
  }
  return events.length;
}
