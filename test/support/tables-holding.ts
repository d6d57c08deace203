import type { Sql } from "../../lib/server/database/database";

/** The tables, the job queue's too, in which some row holds this text. */
export async function tablesHolding(db: Sql, text: string) {
  const tables = await db.query<{ name: string }>(
    "SELECT format('%I.%I', schemaname, tablename) AS name FROM pg_tables WHERE schemaname IN ('public', 'pgboss')",
  );
  const scans = tables.map(({ name }) => `SELECT '${name}' AS name FROM ${name} AS r WHERE r::text ILIKE $1`);
  const found = await db.query<{ name: string }>(`${scans.join(" UNION ")} ORDER BY 1`, [`%${text}%`]);
  return found.map(({ name }) => name.replace("public.", ""));
}
