import { publicKeyOf, type Checkpoint } from "../../core/audit/checkpoint";
import type { Sql } from "../database/database";
import type { Services } from "../services";
import { seal } from "./seal";
import { signingKey } from "./signing-key";

const RECENT = 200;

/** A checkpoint for someone to keep. Its size is noted, so that later exports can carry the proof that leads from it. */
export async function issueCheckpoint(services: Services): Promise<Checkpoint> {
  const checkpoint = await seal(services);
  await services.database.query("INSERT INTO issued_checkpoint VALUES ($1::bigint) ON CONFLICT DO NOTHING", [
    checkpoint.size,
  ]);
  return checkpoint;
}

export async function recentlyIssued(db: Sql): Promise<number[]> {
  const rows = await db.query<{ issued: number }>(
    `SELECT size::float8 AS issued FROM issued_checkpoint ORDER BY size DESC LIMIT ${RECENT}`,
  );
  return rows.map(({ issued }) => issued);
}

export async function currentPublicKey(services: Services): Promise<string> {
  return publicKeyOf((await seal(services)).origin, signingKey(services.settings)).text;
}
