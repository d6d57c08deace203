import { checkRun } from "../../core/check/check-run";
import type { CheckReport } from "../../core/check/report";
import { checkedRun } from "../../core/gate/checked-run";
import { currentPolicy } from "../access/policy";
import type { Context } from "../http/route";
import { LockedRun } from "../runs/locked-run";
import { readRun } from "../runs/store/load";

export async function checkWholeRun(context: Context, runId: string): Promise<CheckReport> {
  const { database, actor } = context;
  const { run } = await readRun(database, actor, runId, { plan: true });
  const { checks } = await currentPolicy(database);
  const report = checkRun(checkedRun(run), checks);
  return context.commit(async (tx) => {
    const locked = await LockedRun.open(tx, context, runId, { plan: true });
    await locked.execute({ type: "record_check", report });
    return report;
  });
}
