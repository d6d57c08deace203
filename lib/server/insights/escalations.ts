import { DECISION_BANDS_S, type Insights } from "../../contract/insights";
import type { Escalation, Reason } from "../../core/escalation/escalation";
import { parseJson } from "../../core/json";
import { clip } from "../../core/text";
import type { Queryable } from "../database/database";
import { readRunSecrets } from "../privacy/run-secrets";
import { dense, FROM, periodOf, within, type Range } from "./range";

const MOST_FREQUENT = 8;

interface Group {
  kind: "period" | "reason" | "tool" | "cause";
  index: number | null;
  reason: Reason;
  tool: string;
  fingerprint: string;
  count: number;
  unresolved: number;
}

export async function countEscalations(db: Queryable, range: Range): Promise<Insights["escalations"]> {
  // One pass over the table serves all four groupings.
  const groups = await db.query<Group>(
    `SELECT * FROM (
       SELECT *, row_number() OVER (PARTITION BY kind ORDER BY count DESC, reason, tool, fingerprint) AS rank FROM (
         SELECT CASE 0 WHEN grouping(fingerprint) THEN 'cause' WHEN grouping(index) THEN 'period'
                  WHEN grouping(reason) THEN 'reason' ELSE 'tool' END AS kind,
           index, reason, tool, fingerprint, count(*)::int, count(*) FILTER (WHERE status <> 'resolved')::int AS unresolved
         FROM (SELECT ${periodOf("created_at", range)} AS index, * FROM escalation WHERE ${within("created_at")}) AS opened
         GROUP BY GROUPING SETS (index, reason, tool, (fingerprint, reason, tool))
       ) AS counted WHERE kind <> 'tool' OR tool IS NOT NULL
     ) AS ranked WHERE kind IN ('period', 'reason') OR rank <= ${MOST_FREQUENT} ORDER BY kind, rank`,
    [range.from, range.to],
  );
  const of = (kind: Group["kind"]): Group[] => groups.filter((group) => group.kind === kind);
  const causes = of("cause").map(async ({ fingerprint, reason, tool, count }) => {
    return { fingerprint, reason, tool, count, example: await exampleOf(db, fingerprint, reason) };
  });
  return {
    total: of("reason").reduce((sum, { count }) => sum + count, 0),
    unresolved: of("reason").reduce((sum, { unresolved }) => sum + unresolved, 0),
    over_time: dense(
      range.periods,
      of("period").map(({ index, count }) => ({ index, value: count })),
    ),
    by_reason: of("reason").map(({ reason, count }) => ({ reason, count })),
    by_tool: of("tool").map(({ tool, count }) => ({ tool, count })),
    by_cause: await Promise.all(causes),
  };
}

async function exampleOf(db: Queryable, fingerprint: string, reason: Reason): Promise<string> {
  const [row] = await db.query<{ run_id: string; state: string }>(
    "SELECT run_id, state FROM escalation WHERE fingerprint = $1 AND reason = $2 ORDER BY resolved_at DESC LIMIT 1",
    [fingerprint, reason],
  );
  if (!row) return "";
  const { report, question } = parseJson<Escalation>(row.state);
  const secrets = await readRunSecrets(db, row.run_id);
  return clip(secrets.mask(clip(question ?? report.last_error ?? report.blocking_issue, 2000)), 200);
}

export async function timeDecisions(db: Queryable, { from, to }: Range): Promise<Insights["time_to_decide"]> {
  const rows = await db.query<{ index: number | null; value: number; median: number | null; p90: number | null }>(
    `WITH waits AS MATERIALIZED (
       SELECT round(date_part('epoch', event.at - created_at) * 1000) AS ms FROM audit_event AS event
       JOIN escalation ON run_id = stream AND id = data->>'escalation_id' AND ${within("resolved_at")}
       WHERE type = 'escalation.resolved' AND ${within("event.at")} AND actor_type = 'user' AND data->>'action' <> 'run_ended'
     )
     SELECT NULL::int AS index, count(*)::int AS value, percentile_cont(0.5) WITHIN GROUP (ORDER BY ms) AS median,
       percentile_disc(0.9) WITHIN GROUP (ORDER BY ms) AS p90 FROM waits
     UNION ALL
     SELECT width_bucket(ms / 1000, ARRAY[${DECISION_BANDS_S}]::float8[]), count(*)::int, NULL, NULL FROM waits GROUP BY 1`,
    [from, to],
  );
  const all = rows.find(({ index }) => index === null);
  return {
    total: all?.value ?? 0,
    median_ms: all?.median ?? null,
    p90_ms: all?.p90 ?? null,
    bands: dense(DECISION_BANDS_S.length + 1, rows),
  };
}

/** A hold and its resolution are paired by grouping, which no misjudged plan can make quadratic, as it can a join. */
export async function followHeldOutputs(db: Queryable, { from, to }: Range): Promise<Insights["held_outputs"]> {
  const [counts] = await db.query<Insights["held_outputs"]>(
    `SELECT count(*) FILTER (WHERE action = 'accept')::int AS accepted,
       count(*) FILTER (WHERE action = 'retry')::int AS retried,
       count(*) FILTER (WHERE action IN ('provide_output', 'patched', 'approve'))::int AS replaced,
       count(*) FILTER (WHERE action IN ('skip', 'reject', 'abort', 'answer'))::int AS dropped,
       count(*) FILTER (WHERE action IS NULL OR action IN ('settled', 'run_ended'))::int AS undecided
     FROM (
       SELECT max(data->>'action') AS action FROM audit_event
       WHERE (type = 'escalation.opened' AND ${within("at")} AND data->>'step_status' = 'held')
         OR (type = 'escalation.resolved' AND at >= ${FROM} AND actor_type = 'user'
           AND data->>'reason' IN ('PARTIAL_FAILURE', 'RETRY_BUDGET_EXHAUSTED', 'DEAD_END'))
       GROUP BY data->>'escalation_id' HAVING bool_or(type = 'escalation.opened')
     ) AS held`,
    [from, to],
  );
  return counts as Insights["held_outputs"];
}
