import type { Logger } from "pino";
import type { Settings } from "../settings";
import type { Driver } from "./driver";
import { migrate } from "./migrate";

/** Opens the database that the settings name, and brings its tables up to date. */
export async function openDriver({ databaseUrl, dataDir }: Settings, log: Logger): Promise<Driver> {
  const driver = databaseUrl
    ? await (await import("./postgres")).openPostgres(databaseUrl, log)
    : await (await import("./embedded")).openEmbedded(dataDir);
  try {
    await migrate(driver);
    return driver;
  } catch (error) {
    await driver.close();
    throw error;
  }
}
