import type { z } from "zod";
import type { Page } from "../../contract/common";
import type { patchesQuery, PatchSummary, PatchView } from "../../contract/patches";
import { parseJson } from "../../core/json";
import { toPage } from "../http/cursor";
import type { Context } from "../http/route";
import { runOf } from "../runs/locked-run";
import { longPoll } from "../runs/long-poll";
import { olderThan } from "../runs/newest-first";
import { readBriefs } from "../runs/store/briefs";
import { readRun } from "../runs/store/load";
import { patchSummary, patchView } from "./views";

/** Waits up to `waitS` while it is being drafted. */
export function getPatch(context: Context, id: string, waitS: number): Promise<PatchView> {
  const runId = runOf("patch", id);
  return longPoll(context, runId, waitS, async () => {
    const { run } = await readRun(context.database, context.actor, runId, { patches: [id] });
    const answer = patchView(run, id);
    return { answer, done: answer.status !== "drafting" };
  });
}

/** Newest first. */
export async function listPatches(
  { database }: Context,
  query: z.infer<typeof patchesQuery>,
): Promise<Page<PatchSummary>> {
  const rows = await database.prisma.patch.findMany({
    where: {
      status: { in: query.status },
      risk: { in: query.risk },
      queue: { in: query.queue },
      runId: query.run_id,
      ...olderThan(query.cursor),
    },
    orderBy: [{ createdAt: "desc" }, { id: "desc" }],
    take: query.limit + 1,
  });
  const briefs = await readBriefs(database, rows);
  return toPage(
    rows,
    query.limit,
    (row) => [row.createdAt, row.id],
    ({ state, runId }) => patchSummary(parseJson(state), runId, briefs(runId).goal),
  );
}
