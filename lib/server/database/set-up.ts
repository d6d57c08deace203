import pino from "pino";
import { indexText } from "../audit/text-indexes";
import { installJobs } from "../jobs/jobs";
import { migrate } from "./migrate";
import { openPostgres } from "./postgres";
import { grantServing } from "./serving-role";

/** Does all that takes the owner's rights, so that a server needs none. Returns the migrations that it applied. */
export async function setUpDatabase(
  ownerUrl: string,
  servingRole?: string,
  withTextIndexes = false,
): Promise<string[]> {
  const driver = await openPostgres(ownerUrl, pino({ level: "warn" }, process.stderr));
  try {
    const applied = await migrate(driver);
    await installJobs(driver);
    if (servingRole !== undefined) await driver.transaction(({ execute }) => grantServing(execute, servingRole));
    if (withTextIndexes) await indexText(driver.execute);
    return applied;
  } finally {
    await driver.close();
  }
}
