import { checkRun } from "../../core/check/check-run";
import type { CheckReport } from "../../core/check/report";
import { checkedRun } from "../../core/gate/checked-run";
import { judgeRunWithModel } from "../../procedures/output-check";
import { currentPolicy } from "../access/policy";
import type { Context } from "../http/route";
import { LockedRun } from "../runs/locked-run";
import { modelWork } from "../runs/model-work";
import { readRun } from "../runs/store/load";

/** The run is not locked while the model is asked, and nothing waits for this check but the person who asked. */
export async function checkWholeRun(context: Context, runId: string): Promise<CheckReport> {
  const { database, model, signal, execute } = modelWork(context, context.signal);
  const run = checkedRun((await readRun(database, context.actor, runId, { plan: true })).run);
  const { checks: settings } = await currentPolicy(database);
  const report = model
    ? await judgeRunWithModel({
        model,
        run,
        settings,
        signal,
        onTry: (modelTry) => execute(runId, { type: "record_try", modelTry }),
      })
    : checkRun(run, settings);
  return context.commit(async (tx) => {
    const locked = await LockedRun.open(tx, context, runId, { plan: true });
    await locked.execute({ type: "record_check", report });
    return report;
  });
}
