import { z } from "zod";
import type { Page, pageQuery } from "../../contract/common";
import type {
  MessageView,
  PatchedPlan,
  RunSummary,
  runsQuery,
  RunView,
  StepDetail,
  Suggestions,
} from "../../contract/runs";
import { parseJson, type Json } from "../../core/json";
import { suggestSentences } from "../../core/sentence";
import { searchable } from "../../core/text";
import { decodeCursor, toPage } from "../http/cursor";
import type { Caller } from "./locked-run";
import { olderThan } from "./newest-first";
import { loadingAsNeeded, readRun } from "./store/load";
import { containing } from "./store/tables";
import { patchedPlan, runSummary, runView, stepDetail } from "./views";

/** Each suggestion is tried on the whole plan, and a page asks again with every change and every step that it selects. */
const MOST_STEPS_FOR_IDLE_SUGGESTIONS = 500;

export async function getRun({ database, actor }: Caller, runId: string): Promise<RunView> {
  const { run, lastSeenAt } = await readRun(database.direct, actor, runId, { plan: true });
  return runView(run, lastSeenAt);
}

export async function getPlan({ database, actor }: Caller, runId: string): Promise<PatchedPlan> {
  return patchedPlan((await readRun(database, actor, runId, { plan: true })).run);
}

export async function getStep({ database, actor }: Caller, runId: string, stepId: string): Promise<StepDetail> {
  const { run } = await readRun(database, actor, runId, { steps: [stepId] });
  return loadingAsNeeded(database, run, () => stepDetail(run, stepId));
}

export async function getSuggestions(
  { database, actor }: Caller,
  runId: string,
  stepId?: string,
): Promise<Suggestions> {
  const { head, steps } = (await readRun(database, actor, runId, { steps: stepId ? [stepId] : [] })).run;
  const stuck = stepId ? steps.get(stepId)?.escalation_id : head.open_escalations > 0;
  if (!stuck && head.counts.steps > MOST_STEPS_FOR_IDLE_SUGGESTIONS) return { sentences: [] };
  const { run } = await readRun(database, actor, runId, { plan: true });
  return { sentences: await loadingAsNeeded(database, run, () => suggestSentences(run, stepId)) };
}

/** Newest first. */
export async function listRuns(
  { database, actor }: Caller,
  query: z.infer<typeof runsQuery>,
): Promise<Page<RunSummary>> {
  const rows = await database.prisma.run.findMany({
    where: {
      agentId: actor.type === "agent" ? actor.id : undefined,
      status: { in: query.status },
      riskLevel: { in: query.risk },
      externalId: query.external_id,
      parentRunId: query.parent_run_id,
      labels: query.label === undefined ? undefined : { has: searchable(query.label) },
      search: containing(query.q),
      ...olderThan(query.cursor),
    },
    select: { id: true, head: true, brief: true, createdAt: true, lastSeenAt: true },
    orderBy: [{ createdAt: "desc" }, { id: "desc" }],
    take: query.limit + 1,
  });
  return toPage(
    rows,
    query.limit,
    (row) => [row.createdAt, row.id],
    (row) => runSummary({ head: parseJson(row.head), brief: parseJson(row.brief) }, row.lastSeenAt),
  );
}

/** The conversation, oldest first. It is kept nowhere but in the run's events. */
export async function listContext(
  { database, actor }: Caller,
  runId: string,
  { limit, cursor }: z.infer<typeof pageQuery>,
): Promise<Page<MessageView>> {
  await readRun(database, actor, runId);
  const [after] = cursor === undefined ? [0] : decodeCursor(cursor, z.tuple([z.int32()]));
  const rows = await database.query<{ seq: number; at: Date; content: string }>(
    `SELECT event.seq, event.at, blob.content FROM audit_event AS event
     JOIN audit_blob AS blob ON blob.stream = event.stream AND blob.hash = event.data->>'content_hash'
     WHERE event.stream = $1 AND event.type = 'run.context_added' AND event.seq > $2::int
     ORDER BY event.seq LIMIT $3::int`,
    [runId, after, limit + 1],
  );
  return toPage(
    rows,
    limit,
    (row) => [row.seq],
    ({ seq, at, content }) => ({ seq, at: at.toISOString(), ...parseJson<{ messages: Json[] }>(content) }),
  );
}
