import { parseJson } from "../../../core/json";
import { notFound } from "../../../core/run/lookup";
import type { Brief } from "../../../core/run/state";
import type { Sql } from "../../database/database";

/** Reads the briefs of the runs that a page of rows belongs to, and returns a way to look one up. */
export async function readBriefs(db: Sql, rows: readonly { runId: string }[]): Promise<(runId: string) => Brief> {
  const ids = [...new Set(rows.map((row) => row.runId))];
  const runs = await db.query<{ id: string; brief: string }>("SELECT id, brief FROM run WHERE id = ANY($1::text[])", [
    ids,
  ]);
  const briefs = new Map(runs.map(({ id, brief }) => [id, parseJson<Brief>(brief)]));
  return (runId) => {
    const brief = briefs.get(runId);
    if (!brief) throw notFound("run", runId);
    return brief;
  };
}
