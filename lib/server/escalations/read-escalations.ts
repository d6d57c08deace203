import { z } from "zod";
import type { Page } from "../../contract/common";
import type { escalationsQuery, EscalationView } from "../../contract/escalations";
import { decodeCursor, toPage } from "../http/cursor";
import type { Context } from "../http/route";
import { runOf } from "../runs/locked-run";
import { longPoll } from "../runs/long-poll";
import { cursorTime } from "../runs/newest-first";
import { readBriefs } from "../runs/store/briefs";
import { readRun } from "../runs/store/load";
import { afterInQueue, escalationsWhere } from "./filters";
import { asAgentsSee, escalationView, storedEscalationView } from "./views";

/** Waits up to `waitS` for it to be resolved. */
export function getEscalation(context: Context, id: string, waitS: number): Promise<EscalationView> {
  const runId = runOf("escalation", id);
  return longPoll(context, runId, waitS, async () => {
    const { run } = await readRun(context.database, context.actor, runId, { escalations: [id] });
    const view = escalationView(run, id);
    const answer = context.actor.type === "agent" ? asAgentsSee(view) : view;
    return { answer, done: answer.status === "resolved" };
  });
}

interface Row {
  runId: string;
  id: string;
  urgency_rank: number;
  created_at: Date;
  resolved_at: Date;
  state: string;
}

const ORDERS = {
  urgency: {
    after: afterInQueue,
    sql: "(urgency_rank, created_at, id) > ($2::int, $3::timestamptz, $4) ORDER BY urgency_rank, created_at, id",
    keyOf: (row: Row) => [row.urgency_rank, row.created_at, row.id],
  },
  resolved: {
    after: (cursor?: string) => (cursor ? decodeCursor(cursor, z.tuple([cursorTime, z.string()])) : ["infinity", ""]),
    sql: "resolved_at IS NOT NULL AND (resolved_at, id) < ($2::text::timestamptz, $3) ORDER BY resolved_at DESC, id DESC",
    keyOf: (row: Row) => [row.resolved_at, row.id],
  },
};

export async function listEscalations(
  { database, actor }: Context,
  { limit, cursor, order = "urgency", ...filters }: z.infer<typeof escalationsQuery>,
): Promise<Page<EscalationView>> {
  const { after, sql, keyOf } = ORDERS[order];
  const params: unknown[] = [limit + 1, ...after(cursor)];
  const rows = await database.query<Row>(
    `SELECT run_id AS "runId", id, urgency_rank, created_at, resolved_at, state FROM escalation
     WHERE ${escalationsWhere(filters, actor, params)} AND ${sql} LIMIT $1::int`,
    params,
  );
  const briefs = await readBriefs(database.direct, rows);
  return toPage(rows, limit, keyOf, ({ state, runId }) => storedEscalationView(state, runId, briefs(runId)));
}
