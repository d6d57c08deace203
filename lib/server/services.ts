import pino, { type Logger } from "pino";
import { createIdentityProvider, type IdentityProvider } from "./access/identity-provider";
import { createSessions, type Sessions } from "./access/sessions";
import { startChanges, type Changes } from "./changes/changes";
import { createDatabase, type Database } from "./database/database";
import { openDriver } from "./database/open-driver";
import { startJobs, type Jobs } from "./jobs/jobs";
import { loggable } from "./privacy/loggable";
import type { Settings } from "./settings";

export interface Services {
  settings: Settings;
  database: Database;
  jobs: Jobs;
  changes: Changes;
  sessions: Sessions;
  identityProvider: IdentityProvider | null;
  log: Logger;
}

export async function openServices(settings: Settings): Promise<Services> {
  const err = (error: unknown): unknown => pino.stdSerializers.err(loggable(error));
  const log = pino({ level: settings.logLevel, serializers: { err } }, process.stderr);
  const driver = await openDriver(settings, log);
  const database = createDatabase(driver);
  try {
    const jobs = await startJobs(driver, log);
    const changes = await startChanges(driver, log);
    const identityProvider = settings.oidc && createIdentityProvider(database, settings, settings.oidc);
    return { settings, database, jobs, changes, sessions: createSessions(database, settings), identityProvider, log };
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
