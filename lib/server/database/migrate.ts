import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "../../package-root";
import { SetupError } from "../setup-error";
import type { Driver, Execute } from "./driver";

const MIGRATIONS = join(packageRoot, "prisma", "migrations");

/** Applies what is missing, all or nothing. Replicas that start together take turns. */
export async function migrate(driver: Driver): Promise<void> {
  const known = readdirSync(MIGRATIONS).filter((name) => /^\d+_/.test(name));
  await driver.transaction(async ({ execute }) => {
    await execute("SELECT pg_advisory_xact_lock(hashtext('signalbox.migrate'))");
    const applied = await appliedMigrations(execute);
    const unknown = applied.filter((name) => !known.includes(name));
    if (unknown.length > 0) {
      throw new SetupError(
        `This database was migrated by a newer release of Signalbox (${unknown.join(", ")}). Upgrade Signalbox to use it.`,
      );
    }
    for (const name of known.filter((each) => !applied.includes(each)).sort()) {
      await execute(readFileSync(join(MIGRATIONS, name, "migration.sql"), "utf8"));
      await execute("INSERT INTO migration (name) VALUES ($1)", [name]);
    }
    // pg-boss would make it, but of replicas that do so at once, one can fail with an error that it does not expect.
    await execute("CREATE SCHEMA IF NOT EXISTS pgboss");
  });
}

async function appliedMigrations(execute: Execute): Promise<string[]> {
  await execute(
    "CREATE TABLE IF NOT EXISTS migration (name text PRIMARY KEY, applied_at timestamptz NOT NULL DEFAULT now())",
  );
  return (await execute<{ name: string }>("SELECT name FROM migration ORDER BY name")).map((row) => row.name);
}
