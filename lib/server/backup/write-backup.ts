import type { Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { jsonLine } from "../../core/text";
import { readStoredSecret } from "../access/stored-secret";
import type { Sql } from "../database/database";
import { TABLES } from "../database/serving-role";
import type { Settings } from "../settings";
import { SetupError } from "../setup-error";
import { END, type Header } from "./format";

const ROWS_AT_ONCE = 200;
const LARGE_ROW = 100_000;

/** Writes the store as it is at one moment. `query` must be that of a transaction that has done nothing yet. */
export async function writeBackup(query: Sql["query"], settings: Settings, output: Writable): Promise<void> {
  await query("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY");
  const found = await query("SELECT 1 WHERE to_regclass('migration') IS NOT NULL");
  if (found.length === 0) throw new SetupError("This database holds no Signalbox store.");
  await pipeline(lines(query, settings), createGzip({ level: 3 }), output);
}

async function* lines(query: Sql["query"], { hasOwnSecret, dataDir }: Settings): AsyncGenerator<string> {
  const header: Header = {
    signalbox_backup: 1,
    created_at: new Date().toISOString(),
    migrations: (await query<{ name: string }>("SELECT name FROM migration ORDER BY name")).map(({ name }) => name),
    secret: hasOwnSecret ? null : readStoredSecret(dataDir),
  };
  yield `${JSON.stringify(header)}\n`;

  // The job queue is in a schema of its own, and a server fills it again from these.
  const tables = await query<{ name: string; quoted: string }>(
    `SELECT relname::text AS name, oid::regclass::text AS quoted FROM (${TABLES}) AS tables
     WHERE relkind = 'r' AND relname <> 'migration' ORDER BY relname`,
  );
  for (const { name, quoted } of tables) {
    yield `${JSON.stringify([name])}\n`;
    await query(`DECLARE backup NO SCROLL CURSOR FOR SELECT to_json(stored.*)::text AS line FROM ${quoted} AS stored`);
    for (;;) {
      const rows = await query<{ line: string }>(`FETCH ${ROWS_AT_ONCE} FROM backup`);
      if (rows.length === 0) break;
      // Each piece costs gzip a trip to another thread, but large rows together could outgrow a string.
      const texts = rows.map(({ line }) => jsonLine(line));
      yield* texts.some(({ length }) => length > LARGE_ROW) ? texts : [texts.join("")];
    }
    await query("CLOSE backup");
  }
  yield `${END}\n`;
}
