import { sha256 } from "../../core/hash";
import { parseJson } from "../../core/json";
import { Secrets } from "../../core/mask/secrets";
import type { Policy } from "../../core/policy";
import type { RunEvent } from "../../core/run/events";
import type { Catalog, Run } from "../../core/run/state";
import { currentPolicy } from "../access/policy";
import type { Sql } from "../database/database";

/** Every answer about a run reads its known secrets, so they are bounded. Others are still masked in their own place. */
const MOST_KNOWN = 1000;
const LONGEST_KNOWN = 4096;

const knownOf = (runId: string): string => `(SELECT string_agg(value, ',') FROM run_secret WHERE run_id = ${runId})`;

/** Reads what is secret in these runs, and returns a way to look one up. */
export async function readSecrets(db: Sql, runIds: readonly string[]): Promise<(runId: string) => Secrets> {
  const policy = await currentPolicy(db);
  // A catalog can be large, and most mark nothing.
  const rows = await db.query<{ id: string; tools: string | null; known: string | null }>(
    `SELECT id, CASE WHEN tools LIKE '%"writeOnly"%' OR tools LIKE '%"password"%' THEN tools END AS tools,
       ${knownOf("run.id")} AS known FROM run WHERE id = ANY($1::text[])`,
    [runIds],
  );
  const byRun = new Map(
    rows.map(({ id, tools, known }) => [id, secretsFrom(policy, parseJson<Catalog | null>(tools ?? "null"), known)]),
  );
  return (runId) => byRun.get(runId) ?? secretsFrom(policy, null, null);
}

export async function readRunSecrets(db: Sql, runId: string): Promise<Secrets> {
  return (await readSecrets(db, [runId]))(runId);
}

/** The same for a run that is at hand. */
export async function secretsOf(db: Sql, policy: Policy, { head, catalog }: Run): Promise<Secrets> {
  const [row] = await db.query<{ known: string | null }>(`SELECT ${knownOf("$1")} AS known`, [head.id]);
  return secretsFrom(policy, catalog, row?.known ?? null);
}

/** Notes the secrets in new events, so that they are also masked where an error or another step repeats them. */
export async function noteSecrets(db: Sql, policy: Policy, run: Run, events: readonly RunEvent[]): Promise<void> {
  const secrets = secretsFrom(policy, run.catalog, null);
  const found = events.flatMap((event) => {
    const tool = "tool" in event.data ? (event.data.tool ?? undefined) : undefined;
    return "content" in event && event.content ? secrets.find(event.content, tool) : [];
  });
  const values = [...new Set(found)].filter(({ length }) => length <= LONGEST_KNOWN).map((it) => JSON.stringify(it));
  if (values.length === 0) return;
  await db.query(
    `INSERT INTO run_secret (run_id, hash, value) SELECT $1, * FROM unnest($2::text[], $3::text[])
     LIMIT greatest(0, ${MOST_KNOWN} - (SELECT count(*) FROM run_secret WHERE run_id = $1)) ON CONFLICT DO NOTHING`,
    [run.head.id, values.map(sha256), values],
  );
}

function secretsFrom({ privacy }: Policy, catalog: Catalog | null, known: string | null): Secrets {
  const tools = catalog ? [...catalog.present, ...catalog.former] : [];
  return new Secrets({ fields: privacy.masked_fields, tools, known: JSON.parse(`[${known ?? ""}]`) as string[] });
}
