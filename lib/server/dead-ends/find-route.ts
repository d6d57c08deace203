import { SYSTEM } from "../../core/actor";
import { recoveryIn } from "../../core/dead-end/recover";
import { routeByRules } from "../../core/dead-end/route-by-rules";
import { findRouteWithModel } from "../../procedures/dead-end";
import { runOf } from "../runs/locked-run";
import type { ModelWork } from "../runs/model-work";
import { readRun } from "../runs/store/load";

/** The job that finds the way out of a dead end. Whatever the model does, the run goes on or a person is called. */
export async function findRoute(
  { database, model, signal, explain, execute }: ModelWork,
  recoveryId: string,
): Promise<void> {
  const runId = runOf("backtrack", recoveryId);
  const { run } = await readRun(database, SYSTEM, runId, { plan: true });
  const recovery = recoveryIn(run, recoveryId);
  if (recovery.status !== "deciding") return;
  const draft = model
    ? await findRouteWithModel({
        model,
        run,
        recovery,
        signal,
        onTry: (modelTry) => execute(runId, { type: "record_try", modelTry, recoveryId }),
      }).catch((error: unknown) => ({ problem: explain(error) }))
    : { route: routeByRules(run, recovery) };
  await execute(runId, { type: "accept_route", recoveryId, draft, source: model ? "model" : "rules" });
}
