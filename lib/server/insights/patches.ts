import type { Insights } from "../../contract/insights";
import type { Queryable } from "../database/database";
import { FROM, within, type Range } from "./range";

/** A run has one override at a time, so the events of each stand between its request and the next one's. */
const SENTENCES = `
  WITH requested AS (
    SELECT stream, seq, data->>'patch_id' AS patch_id, lead(seq) OVER (PARTITION BY stream ORDER BY seq) AS next_seq
    FROM audit_event
    WHERE type = 'patch.requested' AND ${within("at")} AND data->>'origin' = 'override' AND data->>'source' <> 'person'
  ), followed AS (
    SELECT own.* FROM requested, LATERAL (
      SELECT (array_agg(data->>'valid' ORDER BY seq) FILTER (WHERE type = 'model.tried'))[1]::boolean AS first_valid,
        (array_agg(type ORDER BY seq) FILTER (WHERE type IN ('patch.proposed', 'patch.questioned', 'patch.failed')))[1]
          AS first_round,
        max(seq) FILTER (WHERE type = 'patch.clarified') > min(seq) FILTER (WHERE type = 'patch.proposed') AS refined,
        bool_or(type = 'patch.proposed') AS proposed,
        bool_or(type = 'patch.approved') AS approved,
        bool_or(type = 'patch.rejected' AND actor_type = 'user') AS rejected
      FROM audit_event AS event
      WHERE event.stream = requested.stream AND event.seq > requested.seq AND event.seq < coalesce(next_seq, 2147483647)
        AND event.data->>'patch_id' = requested.patch_id
    ) AS own
  )
  SELECT count(*) FILTER (WHERE first_round = 'patch.proposed' AND first_valid)::int AS valid,
    count(*) FILTER (WHERE first_round = 'patch.proposed' AND NOT first_valid)::int AS repaired,
    count(*) FILTER (WHERE first_round = 'patch.questioned' AND first_valid IS NOT NULL)::int AS asked,
    count(*) FILTER (WHERE first_round = 'patch.failed' AND first_valid IS NOT NULL)::int AS failed,
    count(*) FILTER (WHERE approved AND refined IS NOT TRUE)::int AS unchanged,
    count(*) FILTER (WHERE approved AND refined)::int AS refined,
    count(*) FILTER (WHERE proposed AND rejected)::int AS rejected
  FROM followed`;

type Counts = Insights["first_try"] & Insights["approval"];

export async function followSentences(db: Queryable, range: Range): Promise<Pick<Insights, "first_try" | "approval">> {
  const [counts] = await db.query<Counts>(SENTENCES, [range.from, range.to]);
  const { unchanged, refined, rejected, ...first_try } = counts as Counts;
  return { first_try, approval: { unchanged, refined, rejected } };
}

/** An alternative that worked can fail later, so only its last outcome counts. */
export async function followBacktracks(db: Queryable, { from, to }: Range): Promise<Insights["backtracks"]> {
  const [counts] = await db.query<Insights["backtracks"]>(
    `SELECT count(*) FILTER (WHERE outcome = 'succeeded')::int AS succeeded,
       count(*) FILTER (WHERE outcome = 'failed')::int AS failed
     FROM (
       SELECT DISTINCT ON (data->>'recovery_id') at, data->>'outcome' AS outcome FROM audit_event
       WHERE type = 'dead_end.followed_up' AND at >= ${FROM} ORDER BY data->>'recovery_id', seq DESC
     ) AS last WHERE ${within("at")}`,
    [from, to],
  );
  return counts as Insights["backtracks"];
}
