import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "../../package-root";
import { SetupError } from "../setup-error";
import type { Driver, Execute } from "./driver";
import { needsOwner, requireGrants } from "./serving-role";

const MIGRATIONS = join(packageRoot, "prisma", "migrations");

/** Applies what is missing, all or nothing, and returns its names. Replicas that start together take turns. */
export function migrate(driver: Driver): Promise<string[]> {
  return driver.transaction(async ({ execute }) => {
    await takeMigrationLock(execute);
    return migrateIn(execute, knownMigrations());
  });
}

export function knownMigrations(): string[] {
  return readdirSync(MIGRATIONS).filter((name) => /^\d+_/.test(name));
}

export async function takeMigrationLock(execute: Execute): Promise<void> {
  await execute("SELECT pg_advisory_xact_lock(hashtext('signalbox.migrate'))");
}

/** For a transaction that holds the lock. */
export async function migrateIn(execute: Execute, known: readonly string[]): Promise<string[]> {
  const applied = await appliedMigrations(execute).catch(needsOwner("This database is not set up for this role"));
  const unknown = applied.filter((name) => !known.includes(name));
  if (unknown.length > 0) {
    throw new SetupError(
      `This database was migrated by a newer release of Signalbox (${unknown.join(", ")}). Upgrade Signalbox to use it.`,
    );
  }
  const pending = known.filter((each) => !applied.includes(each)).sort();
  await apply(execute, pending).catch(needsOwner(`Migrations are pending (${pending.join(", ")})`));
  await provideQueueSchema(execute).catch(needsOwner("The job queue's schema is missing"));
  await requireGrants(execute);
  return pending;
}

async function appliedMigrations(execute: Execute): Promise<string[]> {
  // IF NOT EXISTS would ask for the right to create, also when the table is there.
  const found = await execute("SELECT 1 WHERE to_regclass('migration') IS NOT NULL");
  if (found.length === 0) {
    await execute("CREATE TABLE migration (name text PRIMARY KEY, applied_at timestamptz NOT NULL DEFAULT now())");
  }
  return (await execute<{ name: string }>("SELECT name FROM migration ORDER BY name")).map((row) => row.name);
}

/** pg-boss would make it, but of replicas that do so at once, one can fail with an error that it does not expect. */
async function provideQueueSchema(execute: Execute): Promise<void> {
  const found = await execute("SELECT 1 FROM pg_namespace WHERE nspname = 'pgboss'");
  if (found.length === 0) await execute("CREATE SCHEMA pgboss");
}

async function apply(execute: Execute, names: readonly string[]): Promise<void> {
  for (const name of names) {
    await execute("INSERT INTO migration (name) VALUES ($1)", [name]);
    await execute(readFileSync(join(MIGRATIONS, name, "migration.sql"), "utf8"));
  }
}
