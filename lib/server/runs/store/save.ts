import { sha256 } from "../../../core/hash";
import { stringifyJson } from "../../../core/json";
import type { Secrets } from "../../../core/mask/secrets";
import { erasableSince } from "../../../core/run/erasure";
import { COLLECTIONS, statusOf, type Collection, type Records, type Run } from "../../../core/run/state";
import { searchable } from "../../../core/text";
import type { SqlTx } from "../../database/database";
import { COLUMNS, saysTheSame, searchText, TABLES, type Occasion } from "./tables";

/** What an erased run keeps of its external id, so that sending the run again does not start its work anew. */
export function erasedExternalId(externalId: string | null): string | null {
  return externalId === null ? null : `erased:${sha256(externalId)}`;
}

/** Reserves a new run's row, for `saveRun` to fill. False if its agent has a run with that external id. */
export async function insertRun(tx: SqlTx, { head, brief }: Run, now: Date): Promise<boolean> {
  const labels = Object.entries(brief.labels).map(([key, value]) => searchable(`${key}=${value}`));
  const inserted = await tx.query(
    `INSERT INTO run (id, agent_id, external_id, parent_run_id, risk_level, labels, created_at, last_seen_at,
                      status, search, head, brief, tools, audit_seq, audit_hash)
     SELECT $1, $2::text, $3, $4, $5, $6::text[], $7::timestamptz, $7::timestamptz, '', '', '', '', '', 0, ''
     WHERE NOT EXISTS (SELECT FROM run WHERE agent_id = $2::text AND external_id = $8)
     ON CONFLICT (agent_id, external_id) DO NOTHING RETURNING id`,
    [
      head.id,
      brief.agent.id,
      brief.external_id,
      brief.parent_run_id,
      brief.risk_level,
      labels,
      now,
      erasedExternalId(brief.external_id),
    ],
  );
  return inserted.length > 0;
}

interface Saving {
  auditHash: string;
  now: Date;
  /** The run's agent made the request. */
  seen: boolean;
  /** Read only if something that is searched has changed. */
  secrets: () => Promise<Secrets>;
}

/** Writes what differs between two states of a locked run, in one statement. */
export async function saveRun(tx: SqlTx, before: Run, after: Run, saving: Saving): Promise<void> {
  const { auditHash, now, seen } = saving;
  const { head, brief, catalog } = after;
  const params: unknown[] = [head.id];
  const param = (value: unknown, type: string): string => `$${params.push(value)}::${type}`;

  const isSearched =
    brief !== before.brief || [...after.escalations].some(([id, it]) => !saysTheSame(before.escalations.get(id), it));
  const secrets = isSearched ? await saving.secrets() : undefined;
  const mask = secrets?.mask.bind(secrets);

  const writes = COLLECTIONS.flatMap((collection) => upsert(collection, before, after, { now, mask }, param));
  const removed = [...before.steps.keys()].filter((id) => !after.steps.has(id));
  if (removed.length > 0) writes.push(`DELETE FROM step WHERE run_id = $1 AND id = ANY(${param(removed, "text[]")})`);

  const fields = [
    `status = ${param(statusOf(head), "text")}`,
    `head = ${param(stringifyJson(head), "text")}`,
    `audit_seq = ${param(head.seq, "int")}`,
    `audit_hash = ${param(auditHash, "text")}`,
    `idle_since = ${param(head.idle_since, "timestamptz")}`,
    `erasable_since = ${param(erasableSince(after), "timestamptz")}`,
  ];
  if (seen) fields.push(`last_seen_at = ${param(now, "timestamptz")}`);
  if (catalog !== before.catalog) fields.push(`tools = ${param(stringifyJson(catalog), "text")}`);
  if (mask && brief !== before.brief) {
    const { goal, labels } = mask({ goal: brief.goal, labels: brief.labels });
    const search = searchText(goal, brief.agent.name, brief.external_id, ...Object.entries(labels).flat());
    fields.push(`brief = ${param(stringifyJson(brief), "text")}`, `search = ${param(search, "text")}`);
  }
  const prefix = writes.length > 0 ? `WITH ${writes.map((sql, index) => `write_${index} AS (${sql})`).join(", ")}` : "";
  await tx.defer(`${prefix} UPDATE run SET ${fields.join(", ")} WHERE id = $1`, params);
}

function upsert<C extends Collection>(
  collection: C,
  before: Run,
  after: Run,
  occasion: Occasion,
  param: (value: unknown, type: string) => string,
): string[] {
  const changed = [...(after[collection] as Map<string, Records[C]>)].filter(
    ([id, record]) => before[collection].get(id) !== record,
  );
  if (changed.length === 0) return [];
  const columns = Object.entries(COLUMNS[collection]);
  const ids = changed.map(([id]) => id);
  const states = changed.map(([, record]) => stringifyJson(record));
  const arrays = columns.map(([, { of, type }]) => {
    const values = changed.map(([, record]) => of(record, occasion));
    return param(values, `${type}[]`);
  });
  const updates = columns.map(([name, { update }]) => `${name} = ${update ?? `excluded.${name}`}`);
  return [
    `INSERT INTO ${TABLES[collection]} (${["run_id", "id", "state", ...columns.map(([name]) => name)].join(", ")})
     SELECT $1, * FROM unnest(${[param(ids, "text[]"), param(states, "text[]"), ...arrays].join(", ")})
     ON CONFLICT (run_id, id) DO UPDATE SET ${["state = excluded.state", ...updates].join(", ")}`,
  ];
}

export async function markSeen(write: SqlTx["defer"], runId: string): Promise<void> {
  await write("UPDATE run SET last_seen_at = $2::timestamptz WHERE id = $1", [runId, new Date()]);
}
