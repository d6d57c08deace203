import type { Insights } from "../../contract/insights";
import type { Queryable } from "../database/database";
import { dense, periodOf, within, type Range } from "./range";

const TRIES = `audit_event, jsonb_to_record(data)
  AS try (procedure text, valid boolean, prompt_tokens float8, completion_tokens float8, duration_ms float8)
  WHERE type = 'model.tried' AND ${within("at")}`;

export async function measureModel(db: Queryable, range: Range): Promise<Insights["model"]> {
  const params = [range.from, range.to];
  const periods = await db.query<{ index: number; value: number }>(
    `SELECT ${periodOf("at", range)} AS index, sum(coalesce(prompt_tokens, 0) + coalesce(completion_tokens, 0)) AS value
     FROM ${TRIES} GROUP BY 1`,
    params,
  );
  const by_procedure = await db.query<Insights["model"]["by_procedure"][number]>(
    `SELECT procedure, count(*)::int AS tries, count(*) FILTER (WHERE valid)::int AS valid,
       count(*) FILTER (WHERE prompt_tokens IS NULL)::int AS uncounted,
       coalesce(sum(prompt_tokens), 0) AS prompt_tokens, coalesce(sum(completion_tokens), 0) AS completion_tokens,
       sum(duration_ms) AS total_ms, percentile_cont(0.5) WITHIN GROUP (ORDER BY duration_ms) AS median_ms
     FROM ${TRIES} GROUP BY procedure ORDER BY tries DESC, procedure`,
    params,
  );
  return { over_time: dense(range.periods, periods), by_procedure };
}
