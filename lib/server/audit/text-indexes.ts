import type { Execute } from "../database/driver";
import { NAMES_IN_EVENT } from "./filters";

const INDEXES = {
  audit_blob_text: "audit_blob USING gin (content gin_trgm_ops)",
  audit_event_text: `audit_event USING gin ((${NAMES_IN_EVENT.replaceAll("event.", "")}) gin_trgm_ops)`,
};

/** No migration adds these, since every step then pays for each kilobyte of its output. Servers may run meanwhile. */
export async function indexText(execute: Execute): Promise<void> {
  await execute("CREATE EXTENSION IF NOT EXISTS pg_trgm");
  for (const [name, definition] of Object.entries(INDEXES)) {
    // A build that was interrupted leaves an index that is written to and never read.
    const broken = await execute("SELECT 1 FROM pg_index WHERE indexrelid = to_regclass($1) AND NOT indisvalid", [
      name,
    ]);
    if (broken.length > 0) await execute(`DROP INDEX CONCURRENTLY ${name}`);
    await execute(`CREATE INDEX CONCURRENTLY IF NOT EXISTS ${name} ON ${definition}`);
  }
  await execute("ANALYZE audit_event, audit_blob");
}
