import type { Reason } from "../../core/escalation/escalation";
import type { RunEvent } from "../../core/run/events";
import type { Run } from "../../core/run/state";
import type { Tx } from "../database/database";
import type { Services } from "../services";

export const DRAFT_PATCH = "draft-patch";
export const WRITE_REPORT = "write-report";

export interface ModelJob {
  /** Of the patch or the escalation. */
  id: string;
}

/** The reasons in which there is a failure to explain. The template says all there is about the others. */
const REPORTED: readonly Reason[] = ["RETRY_BUDGET_EXHAUSTED", "NON_RETRYABLE_ERROR", "OUTCOME_UNKNOWN"];

/** Queues the model's work that the events call for, given the run after them. */
export async function queueJobs(tx: Tx, { jobs, settings }: Services, run: Run, events: RunEvent[]): Promise<void> {
  if (!settings.model) return;
  for (const event of events) {
    if (event.type === "escalation.opened" && REPORTED.includes(event.data.reason)) {
      await jobs.send(tx, WRITE_REPORT, { id: event.data.escalation_id } satisfies ModelJob);
    }
    if (event.type === "patch.requested" || event.type === "patch.clarified") {
      const id = event.data.patch_id;
      if (run.patches.get(id)?.status === "drafting") await jobs.send(tx, DRAFT_PATCH, { id } satisfies ModelJob);
    }
  }
}
