import type { z } from "zod";
import type { Page } from "../../contract/common";
import type { escalationsQuery, EscalationView } from "../../contract/escalations";
import { toPage } from "../http/cursor";
import type { Context } from "../http/route";
import { runOf } from "../runs/locked-run";
import { longPoll } from "../runs/long-poll";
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

/** Most urgent first, and then oldest. */
export async function listEscalations(
  { database, actor }: Context,
  { limit, cursor, ...filters }: z.infer<typeof escalationsQuery>,
): Promise<Page<EscalationView>> {
  const params: unknown[] = [limit + 1, ...afterInQueue(cursor)];
  const rows = await database.query<{
    runId: string;
    id: string;
    urgency_rank: number;
    created_at: Date;
    state: string;
  }>(
    `SELECT run_id AS "runId", id, urgency_rank, created_at, state FROM escalation
     WHERE ${escalationsWhere(filters, actor, params)} AND (urgency_rank, created_at, id) > ($2::int, $3::timestamptz, $4)
     ORDER BY urgency_rank, created_at, id LIMIT $1::int`,
    params,
  );
  const briefs = await readBriefs(database, rows);
  return toPage(
    rows,
    limit,
    (row) => [row.urgency_rank, row.created_at, row.id],
    ({ state, runId }) => storedEscalationView(state, runId, briefs(runId)),
  );
}
