import { SYSTEM } from "../../core/actor";
import { find, get } from "../../core/run/lookup";
import { runOf } from "../runs/locked-run";
import type { ModelWork } from "../runs/model-work";
import { readRun } from "../runs/store/load";

/** The job that judges an output by its criteria in words. Whatever the model does, the step leaves `checking`. */
export async function judgeOutput({ database, execute }: ModelWork, attemptId: string): Promise<void> {
  const runId = runOf("attempt", attemptId);
  const { run } = await readRun(database, SYSTEM, runId, { plan: true, attempts: [attemptId] });
  const step = find(run, "steps", get(run, "attempts", attemptId).step_id);
  if (step?.status !== "checking" || !step.verdict) return;
  await execute(runId, { type: "accept_verdict", attemptId, verdict: step.verdict });
}
