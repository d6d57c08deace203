import { DECISION_BANDS_S, type Insights } from "../../contract/insights";
import type { Escalation, Reason } from "../../core/escalation/escalation";
import { parseJson } from "../../core/json";
import { clip } from "../../core/text";
import type { Queryable } from "../database/database";
import { readRunSecrets } from "../privacy/run-secrets";
import { dense, periodOf, within, type Range } from "./range";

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
       SELECT round(date_part('epoch', resolved_at - created_at) * 1000) AS ms FROM escalation
       WHERE ${within("resolved_at")} AND NOT EXISTS (
         SELECT FROM audit_event WHERE type = 'escalation.resolved' AND actor_type <> 'user' AND ${within("at")}
           AND stream = run_id AND data->>'escalation_id' = escalation.id)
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

/** The escalation's row says when it was resolved, which finds that event in the index by type and time. */
export async function followHeldOutputs(db: Queryable, { from, to }: Range): Promise<Insights["held_outputs"]> {
  const [counts] = await db.query<Insights["held_outputs"]>(
    `SELECT count(*) FILTER (WHERE action = 'accept')::int AS accepted,
       count(*) FILTER (WHERE action = 'retry')::int AS retried,
       count(*) FILTER (WHERE action IN ('provide_output', 'patched', 'approve'))::int AS replaced,
       count(*) FILTER (WHERE action IN ('skip', 'reject', 'abort', 'answer'))::int AS dropped,
       count(*) FILTER (WHERE action IS NULL)::int AS undecided
     FROM audit_event AS hold LEFT JOIN LATERAL (
       SELECT event.data->>'action' AS action FROM escalation
       JOIN audit_event AS event ON event.type = 'escalation.resolved' AND event.at = resolved_at
       WHERE run_id = hold.stream AND id = hold.data->>'escalation_id'
         AND event.data->>'escalation_id' = id AND event.actor_type = 'user' LIMIT 1
     ) AS decision ON true
     WHERE hold.type = 'escalation.opened' AND hold.data->>'step_status' = 'held' AND ${within("hold.at")}`,
    [from, to],
  );
  return counts as Insights["held_outputs"];
}
