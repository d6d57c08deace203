import { z } from "zod";
import type { Page } from "../../contract/common";
import type { escalationsQuery, EscalationView } from "../../contract/escalations";
import type { Escalation } from "../../core/escalation/escalation";
import { parseJson } from "../../core/json";
import type { Prisma } from "../database/generated/client";
import { decodeCursor, toPage } from "../http/cursor";
import type { Context } from "../http/route";
import { runOf } from "../runs/locked-run";
import { longPoll } from "../runs/long-poll";
import { cursorTime } from "../runs/newest-first";
import { readBriefs } from "../runs/store/briefs";
import { readRun } from "../runs/store/load";
import { containing, urgencyRank } from "../runs/store/tables";
import { escalationView } from "./views";

/** Waits up to `waitS` for it to be resolved. */
export function getEscalation(context: Context, id: string, waitS: number): Promise<EscalationView> {
  const runId = runOf("escalation", id);
  return longPoll(context, runId, waitS, async () => {
    const { run } = await readRun(context.database, context.actor, runId, { escalations: [id] });
    const answer = escalationView(run, id);
    return { answer, done: answer.status === "resolved" };
  });
}

/** Most urgent first, and then oldest. */
export async function listEscalations(
  { database }: Context,
  query: z.infer<typeof escalationsQuery>,
): Promise<Page<EscalationView>> {
  const rows = await database.prisma.escalation.findMany({
    where: {
      status: { in: query.status },
      reason: { in: query.reason },
      urgencyRank: { in: query.urgency?.map(urgencyRank) },
      runId: query.run_id,
      tool: query.tool,
      fingerprint: query.fingerprint,
      needsReviewer: query.needs_reviewer,
      search: containing(query.q),
      ...after(query.cursor),
    },
    omit: { search: true },
    orderBy: [{ urgencyRank: "asc" }, { createdAt: "asc" }, { id: "asc" }],
    take: query.limit + 1,
  });
  const briefs = await readBriefs(database, rows);
  return toPage(
    rows,
    query.limit,
    (row) => [row.urgencyRank, row.createdAt, row.id],
    ({ state, runId }) => ({ ...parseJson<Escalation>(state), run_id: runId, agent_name: briefs(runId).agent.name }),
  );
}

function after(cursor: string | undefined): Prisma.EscalationWhereInput {
  if (cursor === undefined) return {};
  const [urgencyRank, createdAt, id] = decodeCursor(cursor, z.tuple([z.int32(), cursorTime, z.string()]));
  return {
    OR: [
      { urgencyRank: { gt: urgencyRank } },
      { urgencyRank, createdAt: { gt: createdAt } },
      { urgencyRank, createdAt, id: { gt: id } },
    ],
  };
}
