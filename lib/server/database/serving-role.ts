import { SetupError } from "../setup-error";
import type { Execute } from "./driver";
import { isPermissionDenied } from "./failures";

const WAY_OUT =
  "Run `signalbox migrate --grant ROLE` with the owner of the tables in DATABASE_URL, where ROLE is the role that serves.";

/** The rows of `pg_class` for Signalbox's tables and sequences. */
export const TABLES = `
  SELECT tables.* FROM pg_class AS tables JOIN pg_class AS known USING (relnamespace, relowner)
  WHERE known.oid = 'migration'::regclass AND tables.relkind IN ('r', 'S')`;

const READ_AND_WRITE = "SELECT, INSERT, UPDATE, DELETE";

/** Besides these, an append-only table is read and added to, and any other is read and written. */
const NARROW_RIGHTS = new Map([
  ["migration", "SELECT"],
  ["system_head", "SELECT, UPDATE"],
  ["log_head", "SELECT, UPDATE"],
  ["unsealed_event", "SELECT, INSERT, DELETE"],
  ["issued_checkpoint", "SELECT, INSERT"],
]);

/** For `catch`: tells a role that was denied what the owner has to run. */
export function needsOwner(problem: string): (cause: unknown) => never {
  return (cause) => {
    if (!isPermissionDenied(cause)) throw cause;
    throw new SetupError(`${problem}: ${(cause as Error).message}. ${WAY_OUT}`, { cause });
  };
}

/** After an upgrade with no `--grant`, the server would otherwise fail only when it first uses a new table. */
export async function requireGrants(execute: Execute): Promise<void> {
  const denied = await execute<{ relname: string }>(
    `SELECT relname::text FROM (${TABLES}) AS tables
     WHERE relkind = 'r' AND NOT has_table_privilege(oid, 'SELECT') ORDER BY relname`,
  );
  if (denied.length === 0) return;
  throw new SetupError(`This role has no rights on ${denied.map(({ relname }) => relname).join(", ")}. ${WAY_OUT}`);
}

/** Replaces the role's rights with what a server needs. Call it in a transaction, as the owner. */
export async function grantServing(execute: Execute, role: string): Promise<void> {
  const [names] = await execute<{ grantee: string; schema: string; owns: boolean }>(
    `SELECT quote_ident(rolname) AS grantee, relnamespace::regnamespace::text AS schema,
            pg_has_role(relowner, 'USAGE') AS owns
     FROM pg_roles, pg_class WHERE rolname = $1 AND pg_class.oid = 'migration'::regclass`,
    [role],
  );
  if (!names) throw new SetupError(`There is no role "${role}". Make it first, with CREATE ROLE and LOGIN.`);
  // A GRANT by anyone else only warns.
  if (!names.owns) throw new SetupError(`Only the owner of the tables can grant rights on them. ${WAY_OUT}`);
  const { grantee, schema } = names;

  const tables = await execute<{ name: string; sequence: boolean; append_only: boolean }>(
    `SELECT oid::regclass::text AS name, relkind = 'S' AS sequence,
            EXISTS (SELECT FROM pg_trigger WHERE tgrelid = tables.oid AND tgname = 'append_only') AS append_only
     FROM (${TABLES}) AS tables`,
  );
  const grants = tables.map(({ name, sequence, append_only }) => {
    const rights = sequence ? "USAGE" : append_only ? "SELECT, INSERT" : (NARROW_RIGHTS.get(name) ?? READ_AND_WRITE);
    return `REVOKE ALL ON ${name} FROM ${grantee}; GRANT ${rights} ON ${name} TO ${grantee};`;
  });
  await execute(`
    GRANT USAGE ON SCHEMA ${schema}, pgboss TO ${grantee};
    ${grants.join("\n")}
    REVOKE ALL ON FUNCTION erase_blobs FROM PUBLIC;
    GRANT EXECUTE ON FUNCTION erase_blobs TO ${grantee};
    REVOKE ALL ON ALL TABLES IN SCHEMA pgboss FROM ${grantee};
    GRANT ${READ_AND_WRITE} ON pgboss.job, pgboss.archive TO ${grantee};
    GRANT SELECT, UPDATE (maintained_on) ON pgboss.version TO ${grantee};
    GRANT SELECT ON pgboss.queue TO ${grantee}`);
  await refusePowerOverLog(execute, role);
}

/** Narrow grants mean nothing for a role that has more by another way. */
async function refusePowerOverLog(execute: Execute, role: string): Promise<void> {
  const [found] = await execute<{ power: string }>(
    `SELECT power FROM pg_roles AS held, pg_trigger, pg_class AS log, pg_namespace AS schema, pg_database AS db,
     LATERAL (VALUES
       (1, held.rolsuper, 'is a superuser'),
       (2, held.oid = log.relowner, 'owns the tables'),
       (3, held.oid IN (db.datdba, schema.nspowner), 'owns the database or the schema'),
       (4, held.rolcreaterole, 'may create roles'),
       (5, has_schema_privilege(held.oid, schema.oid, 'CREATE'), 'may create objects in the schema ' || nspname),
       (6, has_table_privilege(held.oid, log.oid, 'UPDATE, DELETE, TRUNCATE, TRIGGER'), 'may change ' || relname)
     ) AS powers (rank, has, power)
     WHERE has AND pg_has_role($1::name, held.oid, 'MEMBER') AND tgname = 'append_only' AND log.oid = tgrelid
       AND schema.oid = log.relnamespace AND nspname = current_schema() AND datname = current_database()
     ORDER BY rank LIMIT 1`,
    [role],
  );
  if (!found) return;
  throw new SetupError(
    `The role "${role}", or one that it belongs to, ${found.power}, so it could change the log. Nothing was granted.`,
  );
}
