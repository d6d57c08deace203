import type { Driver, Execute } from "../database/driver";
import { knownMigrations, migrateIn, takeMigrationLock } from "../database/migrate";
import { TABLES } from "../database/serving-role";
import { SetupError } from "../setup-error";
import type { Backup } from "./read-backup";

/** What would get in the way of rows that come table by table, and that were checked when they were first written. */
const SUSPENDED = `
  SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname) AS suspend,
         format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)) AS resume
  FROM pg_constraint WHERE contype = 'f' AND conrelid IN (SELECT oid FROM (${TABLES}) AS tables)
  UNION ALL
  SELECT format('ALTER TABLE %s DISABLE TRIGGER %I', tgrelid::regclass, tgname),
         format('ALTER TABLE %s ENABLE %s TRIGGER %I', tgrelid::regclass, CASE tgenabled WHEN 'A' THEN 'ALWAYS' END, tgname)
  FROM pg_trigger WHERE NOT tgisinternal AND tgrelid IN (SELECT oid FROM (${TABLES}) AS tables)`;

const SEQUENCES = `
  SELECT format('SELECT setval(%L, max(%I)) FROM %s', sequence, attname, attrelid::regclass) AS advance
  FROM (${TABLES}) AS tables JOIN pg_attribute ON attrelid = tables.oid AND attnum > 0 AND NOT attisdropped,
       pg_get_serial_sequence(attrelid::regclass::text, attname) AS sequence
  WHERE relkind = 'r' AND sequence IS NOT NULL`;

export interface Restored {
  rows: number;
  /** Tables that stood beside Signalbox's own. */
  skipped: string[];
}

/** Fills an empty database, all or nothing: the backup's migrations, its rows, and then the later migrations. */
export async function restoreBackup(driver: Driver, { header, batches }: Backup): Promise<Restored> {
  const unknown = header.migrations.filter((name) => !knownMigrations().includes(name));
  if (unknown.length > 0) {
    throw new SetupError(
      `This backup is of a newer release of Signalbox (${unknown.join(", ")}). Upgrade Signalbox to restore it.`,
    );
  }
  return driver.transaction(async ({ execute }) => {
    await takeMigrationLock(execute);
    if ((await execute("SELECT 1 WHERE to_regclass('migration') IS NOT NULL")).length > 0) {
      throw new SetupError(
        "There is a Signalbox store here already. Restore into a new database or data folder, before a server starts on it.",
      );
    }
    await migrateIn(execute, header.migrations);
    const rules = await execute<{ suspend: string; resume: string }>(SUSPENDED);
    for (const { suspend } of rules) await execute(suspend);
    const restored = await fill(execute, batches);
    for (const { resume } of rules) await execute(resume);
    for (const { advance } of await execute<{ advance: string }>(SEQUENCES)) await execute(advance);
    await migrateIn(execute, knownMigrations());
    return restored;
  });
}

async function fill(execute: Execute, batches: Backup["batches"]): Promise<Restored> {
  const tables = await execute<{ name: string; quoted: string }>(
    `SELECT relname::text AS name, oid::regclass::text AS quoted FROM (${TABLES}) AS tables
     WHERE relkind = 'r' AND relname <> 'migration'`,
  );
  const skipped = new Set<string>();
  let [count, current] = [0, ""];
  for await (const { table, rows } of batches) {
    const quoted = tables.find(({ name }) => name === table)?.quoted;
    if (quoted === undefined) {
      skipped.add(table);
      continue;
    }
    // Some migrations give their table a first row.
    if (table !== current) await execute(`DELETE FROM ${quoted}`);
    current = table;
    await execute(`INSERT INTO ${quoted} SELECT * FROM json_populate_recordset(NULL::${quoted}, $1::text::json)`, [
      `[${rows.join()}]`,
    ]);
    count += rows.length;
  }
  for (const { quoted } of tables) await execute(`ANALYZE ${quoted}`);
  return { rows: count, skipped: [...skipped] };
}
