import pino from "pino";
import { installJobs } from "../jobs/jobs";
import { migrate } from "./migrate";
import { openPostgres } from "./postgres";
import { grantServing } from "./serving-role";

/** Does all that takes the owner's rights, so that a server needs none. Returns the migrations that it applied. */
export async function setUpDatabase(ownerUrl: string, servingRole?: string): Promise<string[]> {
  const driver = await openPostgres(ownerUrl, pino({ level: "warn" }, process.stderr));
  try {
    const applied = await migrate(driver);
    await installJobs(driver);
    if (servingRole !== undefined) await driver.transaction(({ execute }) => grantServing(execute, servingRole));
    return applied;
  } finally {
    await driver.close();
  }
}
