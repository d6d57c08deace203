import type { Insights } from "../../contract/insights";
import type { Queryable } from "../database/database";
import { dense, periodOf, within, type Range } from "./range";

type Row = Insights["model"]["by_procedure"][number] & { index: number | null };

export async function measureModel(db: Queryable, range: Range): Promise<Insights["model"]> {
  // One pass gives a row for each period, and then one with no `index` for each procedure.
  const rows = await db.query<Row>(
    `WITH tries AS MATERIALIZED (
       SELECT ${periodOf("at", range)} AS index, data->>'procedure' AS procedure, data->>'valid' = 'true' AS valid,
         (data->>'prompt_tokens')::float8 AS sent, (data->>'completion_tokens')::float8 AS received,
         (data->>'duration_ms')::float8 AS ms
       FROM audit_event WHERE type = 'model.tried' AND ${within("at")}
     )
     SELECT NULL::int AS index, procedure, count(*)::int AS tries, count(*) FILTER (WHERE valid)::int AS valid,
       count(*) FILTER (WHERE sent IS NULL)::int AS uncounted,
       coalesce(sum(sent), 0) AS prompt_tokens, coalesce(sum(received), 0) AS completion_tokens,
       sum(ms) AS total_ms, percentile_cont(0.5) WITHIN GROUP (ORDER BY ms) AS median_ms
     FROM tries GROUP BY procedure
     UNION ALL
     SELECT index, NULL, 0, 0, 0, coalesce(sum(sent), 0), coalesce(sum(received), 0), NULL, NULL FROM tries GROUP BY index
     ORDER BY tries DESC, procedure`,
    [range.from, range.to],
  );
  const tokens = rows.map((row) => ({ index: row.index, value: row.prompt_tokens + row.completion_tokens }));
  return {
    over_time: dense(range.periods, tokens),
    by_procedure: rows.flatMap(({ index, ...row }) => (index === null ? [row] : [])),
  };
}
