import { SYSTEM } from "../../core/actor";
import { get } from "../../core/run/lookup";
import { writeReportWithModel } from "../../procedures/escalation-report";
import type { ModelWork } from "../runs/model-work";
import { runOf } from "../runs/locked-run";
import { readRun } from "../runs/store/load";

/** Has the model write an escalation's report. If it cannot, the template stays. */
export async function writeReport(
  { database, model, signal, execute }: ModelWork,
  escalationId: string,
): Promise<void> {
  const runId = runOf("escalation", escalationId);
  const { run } = await readRun(database, SYSTEM, runId, { plan: true, escalations: [escalationId] });
  const escalation = get(run, "escalations", escalationId);
  if (!model || escalation.resolution || escalation.source === "model") return;
  const judgement = await writeReportWithModel({
    model,
    run,
    escalation,
    signal,
    onTry: (modelTry) => execute(runId, { type: "record_try", modelTry, escalationId }),
  });
  if (judgement) await execute(runId, { type: "accept_report", escalationId, judgement });
}
