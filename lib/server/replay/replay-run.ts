import type { z } from "zod";
import { MOMENT_TYPES, type Frame, type frameQuery, type Timeline } from "../../contract/replay";
import type { StepDetail } from "../../contract/runs";
import type { Context } from "../http/route";
import { readRun } from "../runs/store/load";
import { runView, stepDetail } from "../runs/views";
import { runAt } from "./run-at";

const LAST_HEARD = `
  SELECT at FROM audit_event WHERE stream = $1 AND seq <= $2::int AND (actor_type = 'agent' OR seq = 1)
  ORDER BY seq DESC LIMIT 1`;

export async function replayRun(context: Context, runId: string, query: z.infer<typeof frameQuery>): Promise<Frame> {
  const run = await runAt(context, runId, query.seq);
  const { seq } = run.head;
  const [heard] = await context.database.query<{ at: Date }>(LAST_HEARD, [runId, seq]);
  const view = runView(run, heard?.at ?? new Date(run.brief.created_at));
  if (query.outputs) return { seq, run: view };
  return { seq, run: { ...view, output: null, steps: view.steps.map((step) => ({ ...step, output: null })) } };
}

export async function replayStep(context: Context, runId: string, stepId: string, seq?: number): Promise<StepDetail> {
  return stepDetail(await runAt(context, runId, seq), stepId);
}

export async function readTimeline({ database, actor }: Context, runId: string): Promise<Timeline> {
  const { head, brief } = (await readRun(database, actor, runId)).run;
  const moments = await database.query<Timeline["moments"][number]>(
    "SELECT seq, type FROM audit_event WHERE stream = $1 AND seq <= $2::int AND type = ANY($3::text[]) ORDER BY seq",
    [runId, head.seq, MOMENT_TYPES],
  );
  return { goal: brief.goal, last_seq: head.seq, moments };
}
