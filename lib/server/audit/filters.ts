import type { AuditFilters } from "../../contract/audit";
import { runIdOf } from "../../core/run/ids";
import { searchable } from "../../core/text";
import type { Queryable } from "../database/database";
import { literally } from "../database/like";
import { storyIds } from "./story";
import { endOf } from "./time-range";

/** Gathers the conditions of a query on `audit_event AS event`, with their parameters. */
export class Conditions {
  readonly params: unknown[] = [];
  private readonly clauses = ["true"];

  /** Each `?` in `sql` stands for `value`. */
  add(sql: string, value: unknown): this {
    if (value !== undefined) this.clauses.push(`(${sql.split("?").join(`$${this.params.push(value)}`)})`);
    return this;
  }

  get sql(): string {
    return this.clauses.join(" AND ");
  }
}

export async function conditionsOf(db: Queryable, filters: Partial<AuditFilters>): Promise<Conditions> {
  const { type, label, from, to, q, story } = filters;
  const conditions = new Conditions();
  // An id names its run, which spares a search of every stream.
  for (const id of [story, filters.patch_id, filters.escalation_id])
    conditions.add("event.stream = ?", (id && runIdOf(id)) ?? undefined);
  for (const pair of filters.where ?? [])
    conditions.add("split_part(?, '=', 1) || '=' || (event.data->>split_part(?, '=', 1)) = ?", pair);
  return conditions
    .add("event.stream = ?", filters.run_id)
    .add("event.seq >= ?::int", filters.from_seq)
    .add("event.seq <= ?::int", filters.to_seq)
    .add("event.actor_type = ?", filters.actor_type)
    .add(
      "coalesce(event.data->>'escalation_id', event.data->>'patch_id', event.data->>'recovery_id') = ANY(?::text[])",
      story && (await storyIds(db, story)),
    )
    .add(
      "(event.stream, event.data->>'escalation_id') IN (SELECT run_id, id FROM escalation WHERE fingerprint = ?)",
      filters.fingerprint,
    )
    .add("event.actor_id = ? OR lower(event.actor_name) = lower(?)", filters.actor)
    .add(
      "event.type LIKE ANY(?::text[])",
      type?.map((each) => literally(each).replace(/\*$/, "%")),
    )
    .add("event.data->>'risk' = ANY(?::text[])", filters.risk)
    .add("event.data->>'tool' = ? OR event.data->'tools' @> to_jsonb(?::text)", filters.tool)
    .add("event.data->>'patch_id' = ?", filters.patch_id)
    .add("event.data->>'escalation_id' = ?", filters.escalation_id)
    .add("event.stream IN (SELECT id FROM run WHERE ?::text = ANY(labels))", label && searchable(label))
    .add("event.at >= to_timestamp(?::float8 / 1000)", from && Date.parse(from))
    .add("event.at <= to_timestamp(?::float8 / 1000)", to && endOf(to))
    .add(
      `concat(event.type, ' ', event.data->'step_id', event.data->'step_ids') ILIKE ? OR EXISTS (
         SELECT FROM audit_blob AS searched
         WHERE searched.stream = event.stream AND searched.hash = event.data->>'content_hash'
           AND searched.content ILIKE ?)`,
      q && `%${literally(searchable(q))}%`,
    );
}
