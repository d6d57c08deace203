import type { Logger } from "pino";
import type { IdentityProvider } from "./access/identity-provider";
import { createSessions, type Sessions } from "./access/sessions";
import { startChanges, type Changes } from "./changes/changes";
import { createDatabase, type Database } from "./database/database";
import { openDriver } from "./database/open-driver";
import { startJobs, type Jobs } from "./jobs/jobs";
import type { Metrics } from "./metrics/metrics";
import { limitModelCalls, type InTurn } from "./model/model-calls";
import { maskedLog } from "./privacy/masked-log";
import type { Settings } from "./settings";

export interface Services {
  settings: Settings;
  database: Database;
  jobs: Jobs;
  changes: Changes;
  sessions: Sessions;
  identityProvider: IdentityProvider | null;
  inTurn: InTurn;
  metrics: Metrics | null;
  log: Logger;
}

export async function openServices(settings: Settings): Promise<Services> {
  const log = maskedLog(settings.logLevel, process.stderr);
  const driver = await openDriver(settings, log);
  const database = createDatabase(driver);
  try {
    const jobs = await startJobs(driver, log);
    const changes = await startChanges(driver, log);
    const { oidc, metricsToken } = settings;
    // What is not used is not loaded, so that the server starts sooner.
    const identityProvider =
      oidc && (await import("./access/identity-provider")).createIdentityProvider(database, settings, oidc);
    const metrics = metricsToken ? (await import("./metrics/metrics")).createMetrics(database.direct) : null;
    const inTurn = limitModelCalls(settings.modelCallsAtOnce, metrics);
    const sessions = createSessions(database, settings);
    return { settings, database, jobs, changes, sessions, identityProvider, inTurn, metrics, log };
  } catch (error) {
    await database.close();
    throw error;
  }
}

export async function closeServices({ jobs, changes, database }: Services): Promise<void> {
  await jobs.stop();
  await changes.stop();
  await database.close();
}
