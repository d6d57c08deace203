import type { Reason } from "../../core/escalation/escalation";
import { parseJson } from "../../core/json";
import type { RunEvent } from "../../core/run/events";
import type { Brief, Run, Step } from "../../core/run/state";
import type { SqlTx, Tx } from "../database/database";
import type { Services } from "../services";

export type ModelQueue = "draft-patch" | "write-report" | "judge-output" | "find-route";

export interface ModelJob {
  /** Of the patch, the escalation, the attempt or the backtrack. */
  id: string;
}

/** The reasons in which there is a failure to explain. The template says all there is about the others. */
const REPORTED: readonly Reason[] = ["RETRY_BUDGET_EXHAUSTED", "NON_RETRYABLE_ERROR", "OUTCOME_UNKNOWN"];

/** Queues the model's work that the events call for, given the run after them. */
export async function queueJobs(tx: SqlTx, { jobs, settings }: Services, run: Run, events: RunEvent[]): Promise<void> {
  if (!settings.model) return;
  for (const event of events) {
    const [queue, id] = jobFor(run, event) ?? [];
    if (queue && id) await jobs.send(tx, queue, { id } satisfies ModelJob);
  }
}

function jobFor(run: Run, event: RunEvent): [ModelQueue, string] | undefined {
  switch (event.type) {
    case "escalation.opened": {
      const isFailure = REPORTED.includes(event.data.reason) && event.data.step_status === "failed";
      return isFailure ? ["write-report", event.data.escalation_id] : undefined;
    }
    case "patch.requested":
    case "patch.clarified":
      return run.patches.get(event.data.patch_id)?.status === "drafting"
        ? ["draft-patch", event.data.patch_id]
        : undefined;
    case "check.gated":
      return event.data.then === "checking" ? ["judge-output", event.data.attempt_id] : undefined;
    case "dead_end.met":
      return ["find-route", event.data.recovery_id];
    default:
      return undefined;
  }
}

/** Queues again the work that runs wait for, so that the queue's own tables can be lost or dropped in an upgrade. */
export function requeueJobs({ database, jobs }: Services): Promise<void> {
  return database.transaction(async (tx) => {
    const queued = await tx.query<ModelJob>("SELECT data->>'id' AS id FROM pgboss.job WHERE state < 'completed'");
    const known = new Set(queued.map(({ id }) => id));
    for (const [queue, id] of await awaitedWork(tx)) if (!known.has(id)) await jobs.send(tx, queue, { id });
  });
}

async function awaitedWork(tx: Tx): Promise<[ModelQueue, string][]> {
  const drafts = await tx.prisma.patch.findMany({ where: { status: "drafting" }, select: { id: true } });
  const steps = await tx.query<{ state: string }>(
    "SELECT state FROM step WHERE checking AND run_id IN (SELECT id FROM run WHERE status IN ('running', 'paused'))",
  );
  const runs = await tx.query<{ brief: string }>(
    "SELECT brief FROM run WHERE status IN ('running', 'paused') AND head::json->>'recovering' = 'true'",
  );
  const recoveries = runs.flatMap(({ brief }) => parseJson<Brief>(brief).backtracks);
  return [
    ...drafts.map(({ id }): [ModelQueue, string] => ["draft-patch", id]),
    ...steps.map(({ state }): [ModelQueue, string] => [
      "judge-output",
      parseJson<Step>(state).attempt_ids.at(-1) ?? "",
    ]),
    ...recoveries
      .filter(({ status }) => status === "deciding")
      .map(({ id }): [ModelQueue, string] => ["find-route", id]),
  ];
}
