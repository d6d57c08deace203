import type { z } from "zod";
import type { Incident, IncidentPage, incidentsQuery } from "../../contract/incidents";
import { notFound } from "../../core/run/lookup";
import { afterInQueue, escalationsWhere, UNRESOLVED } from "../escalations/filters";
import { storedEscalationView } from "../escalations/views";
import { toPage } from "../http/cursor";
import type { Context } from "../http/route";
import { readBriefs } from "../runs/store/briefs";

interface Group extends Pick<Incident, "count" | "runs" | "claimed"> {
  fingerprint: string;
  urgency_rank: number;
  oldest_at: Date;
  newest_at: Date;
  due_at: Date | null;
  runId: string;
  state: string;
}

/** With no incident on the page, there is one row that holds only the totals. */
type Row = IncidentPage["total"] & (Group | { fingerprint: null });

/** Most urgent first, and then oldest. */
export async function listIncidents(
  { database, actor }: Context,
  { limit, cursor, ...filters }: Partial<z.infer<typeof incidentsQuery>> & { limit: number },
): Promise<IncidentPage> {
  const params: unknown[] = [...afterInQueue(cursor), limit + 1];
  const members = `escalation WHERE ${escalationsWhere({ ...filters, status: UNRESOLVED }, actor, params)}`;
  // Only the incidents on the page need their runs counted and their first escalation found.
  const rows = await database.query<Row>(
    `WITH incidents AS (
       SELECT fingerprint AS cause, count(*)::int AS count, count(claimed_by)::int AS claimed,
         min(urgency_rank) AS urgency_rank, min(created_at) AS oldest_at, max(created_at) AS newest_at, min(due_at) AS due_at
       FROM ${members} GROUP BY fingerprint
     ), page AS (
       SELECT * FROM incidents WHERE (urgency_rank, oldest_at, cause COLLATE "C") > ($1::int, $2::timestamptz, $3)
       ORDER BY urgency_rank, oldest_at, cause COLLATE "C" LIMIT $4::int
     )
     SELECT total.*, page.*, cause AS fingerprint, lead.*,
       (SELECT count(DISTINCT run_id COLLATE "C")::int FROM ${members} AND fingerprint = cause) AS runs
     FROM (SELECT count(*)::int AS incidents, coalesce(sum(count), 0)::int AS escalations FROM incidents) AS total
     LEFT JOIN page ON true
     LEFT JOIN LATERAL (
       SELECT run_id AS "runId", state FROM ${members} AND fingerprint = cause
       ORDER BY urgency_rank, created_at, id LIMIT 1
     ) AS lead ON true
     ORDER BY urgency_rank, oldest_at, cause COLLATE "C"`,
    params,
  );
  const groups = rows.filter((row) => row.fingerprint !== null);
  const briefs = await readBriefs(database.direct, groups);
  const page = toPage(
    groups,
    limit,
    (group) => [group.urgency_rank, group.oldest_at, group.fingerprint],
    ({ fingerprint, count, runs, claimed, oldest_at, newest_at, due_at, runId, state }): Incident => {
      const lead = storedEscalationView(state, runId, briefs(runId));
      const times = {
        oldest_at: oldest_at.toISOString(),
        newest_at: newest_at.toISOString(),
        due_at: due_at?.toISOString() ?? null,
      };
      return { id: fingerprint, count, runs, claimed, urgency: lead.urgency, ...times, lead };
    },
  );
  const { incidents = 0, escalations = 0 } = rows[0] ?? {};
  return { ...page, total: { incidents, escalations } };
}

/** An incident lasts while one of its escalations is unresolved. */
export async function getIncident(context: Context, fingerprint: string): Promise<Incident> {
  const [incident] = (await listIncidents(context, { fingerprint, limit: 1 })).data;
  if (!incident) throw notFound("open incident", fingerprint);
  return incident;
}
