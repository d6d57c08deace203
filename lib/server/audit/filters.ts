import type { AuditFilters } from "../../contract/audit";
import { runIdOf } from "../../core/run/ids";
import { searchable } from "../../core/text";
import type { Queryable } from "../database/database";
import { literally } from "../database/like";
import { storyIds } from "./story";
import { endOf } from "./time-range";

/** Gathers the conditions of a query on `audit_event AS event`, with their parameters. */
export class Conditions {
  private readonly clauses = ["true"];

  /** Several sets of conditions in one query share its `params`. */
  constructor(readonly params: unknown[] = []) {}

  /** Each `?` in `sql` stands for `value`. */
  add(sql: string, value: unknown): this {
    if (value !== undefined) this.clauses.push(`(${sql.split("?").join(`$${this.params.push(value)}`)})`);
    return this;
  }

  get sql(): string {
    return this.clauses.join(" AND ");
  }
}

export const NAMES_IN_EVENT =
  "event.type || ' ' || coalesce((event.data->'step_id')::text, '') || coalesce(event.data->>'step_ids', '')";

/** The places in which `q` looks. The last condition repeats the one before it, for the index that finds a blob's event. */
export const TEXT_MATCHES = [
  `${NAMES_IN_EVENT} ILIKE ?`,
  `EXISTS (SELECT FROM audit_blob AS searched WHERE searched.content ILIKE ? AND searched.stream = event.stream
     AND searched.hash = event.data->>'content_hash' AND event.data @> jsonb_build_object('content_hash', searched.hash))`,
];

/** One index lookup for each type, where DISTINCT would read every event. */
const TYPES_LIKE = `
  WITH RECURSIVE known (type) AS (
    SELECT min(type) FROM audit_event
    UNION ALL SELECT (SELECT min(type) FROM audit_event WHERE type > known.type) FROM known WHERE type IS NOT NULL
  )
  SELECT type FROM known WHERE type LIKE ANY($1::text[])`;

const HAS_ONE_OF = "event.data @> ANY(?::text[]::jsonb[])";
const NUMBER_OR_TRUTH = /^(?:true|false|-?(?:0|[1-9]\d{0,14})(?:\.\d{1,15})?)$/;

export async function conditionsOf(db: Queryable, filters: Partial<AuditFilters>): Promise<Conditions> {
  const conditions = await addFields(addRanges(new Conditions(), filters), db, filters);
  return conditions.add(TEXT_MATCHES.join(" OR "), patternOf(filters));
}

export function patternOf({ q }: Partial<AuditFilters>): string | undefined {
  return q && `%${literally(searchable(q))}%`;
}

/** The filters whose columns stand beside the position in its index. */
export function addRanges(conditions: Conditions, filters: Partial<AuditFilters>): Conditions {
  const { from, to } = filters;
  return conditions
    .add("event.seq >= ?::int", filters.from_seq)
    .add("event.seq <= ?::int", filters.to_seq)
    .add("event.actor_type = ?", filters.actor_type)
    .add("event.at >= to_timestamp(?::float8 / 1000)", from && Date.parse(from))
    .add("event.at <= to_timestamp(?::float8 / 1000)", to && endOf(to));
}

/** The other filters, but for `q`. */
export async function addFields(
  conditions: Conditions,
  db: Queryable,
  filters: Partial<AuditFilters>,
): Promise<Conditions> {
  const { type, risk, tool, label, story } = filters;
  // An id names its run, which spares a search of every stream.
  for (const id of [story, filters.patch_id, filters.escalation_id])
    conditions.add("event.stream = ?", (id && runIdOf(id)) ?? undefined);
  for (const field of ["patch_id", "escalation_id"] as const)
    conditions.add(HAS_ONE_OF, filters[field] && [JSON.stringify({ [field]: filters[field] })]);
  for (const pair of filters.where ?? []) conditions.add(HAS_ONE_OF, readingsOf(pair));
  return conditions
    .add("event.stream = ?", filters.run_id)
    .add(
      "coalesce(event.data->>'escalation_id', event.data->>'patch_id', event.data->>'recovery_id') = ANY(?::text[])",
      story && (await storyIds(db, story)),
    )
    .add(
      "(event.stream, event.data->>'escalation_id') IN (SELECT run_id, id FROM escalation WHERE fingerprint = ?)",
      filters.fingerprint,
    )
    .add("event.actor_id = ? OR lower(event.actor_name) = lower(?)", filters.actor)
    .add("event.type = ANY(?::text[])", type && (await typesOf(db, type)))
    .add(
      HAS_ONE_OF,
      risk?.map((each) => JSON.stringify({ risk: each })),
    )
    .add(HAS_ONE_OF, tool && [JSON.stringify({ tool }), JSON.stringify({ tools: [tool] })])
    .add("event.stream IN (SELECT id FROM run WHERE ?::text = ANY(labels))", label && searchable(label));
}

/** `number=1` finds the number and the text. */
function readingsOf(pair: string): string[] {
  const cut = pair.indexOf("=");
  const text = pair.slice(cut + 1);
  const values = NUMBER_OR_TRUTH.test(text) ? [JSON.stringify(text), text] : [JSON.stringify(text)];
  return values.map((value) => `{${JSON.stringify(pair.slice(0, cut))}:${value}}`);
}

async function typesOf(db: Queryable, wanted: string[]): Promise<string[]> {
  if (!wanted.some((each) => each.endsWith("*"))) return wanted;
  const patterns = wanted.map((each) => literally(each).replace(/\*$/, "%"));
  return (await db.query<{ type: string }>(TYPES_LIKE, [patterns])).map(({ type }) => type);
}
