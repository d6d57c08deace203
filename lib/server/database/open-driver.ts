import type { Logger } from "pino";
import type { Settings } from "../settings";
import type { Driver } from "./driver";
import { migrate } from "./migrate";

/** Opens the database that the settings name, and leaves its tables as they are. */
export async function connectDriver({ databaseUrl, dataDir }: Settings, log: Logger): Promise<Driver> {
  return databaseUrl
    ? (await import("./postgres")).openPostgres(databaseUrl, log)
    : (await import("./embedded")).openEmbedded(dataDir);
}

/** Opens it, and brings its tables up to date. */
export async function openDriver(settings: Settings, log: Logger): Promise<Driver> {
  const driver = await connectDriver(settings, log);
  try {
    await migrate(driver);
    return driver;
  } catch (error) {
    await driver.close();
    throw error;
  }
}
