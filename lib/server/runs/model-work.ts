import { SYSTEM } from "../../core/actor";
import type { Secrets } from "../../core/mask/secrets";
import { connectModel, type Model } from "../../procedures/model";
import type { Database } from "../database/database";
import type { Services } from "../services";
import { LockedRun, type Order } from "./locked-run";

/** What a job that asks the model works with. No transaction is open while the model is asked. */
export interface ModelWork {
  database: Database;
  /** Null if a job outlived the setting that queued it. */
  model: Model | null;
  signal: AbortSignal;
  maxSteps: number;
  /** Turns a procedure's crash into words for a person, so that the run does not wait for a job that cannot end. */
  explain: (error: unknown) => string;
  /** Gives one order as Signalbox, in a transaction of its own. */
  execute: (runId: string, order: Order) => Promise<void>;
}

/** With `secrets`, the work is on that one run. */
export function modelWork(services: Services & { secrets?: Secrets }, signal: AbortSignal, priority = 0): ModelWork {
  const { database, settings, inTurn, log } = services;
  return {
    database,
    model: settings.model && { ...inTurn(connectModel(settings.model), priority), secrets: services.secrets },
    signal,
    maxSteps: settings.limits.steps,
    explain(error) {
      signal.throwIfAborted();
      log.error({ err: error }, "A procedure failed");
      return "Signalbox failed while it worked with the model. Its log has the cause.";
    },
    execute: (runId, order) =>
      database.transaction(async (tx) => {
        const locked = await LockedRun.open(tx, { ...services, actor: SYSTEM }, runId);
        await locked.execute(order);
      }),
  };
}
