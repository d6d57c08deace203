import { parseJson } from "../../core/json";
import type { Brief } from "../../core/run/state";
import type { Sql } from "../database/database";

/**
 * For whoever keeps a copy of content without holding its run's lock. This waits for an erasure that is under way, and
 * a later one waits for the caller's transaction, so either the erasure finds the copy or the caller finds the erasure.
 */
export async function erasedAmong(db: Sql, runIds: readonly string[]): Promise<string[]> {
  if (runIds.length === 0) return [];
  const ended = await db.query<{ id: string; brief: string }>(
    "SELECT id, brief FROM run WHERE id = ANY($1::text[]) AND status IN ('succeeded', 'aborted') ORDER BY id FOR SHARE",
    [runIds],
  );
  return ended.filter(({ brief }) => parseJson<Brief>(brief).erased).map(({ id }) => id);
}
