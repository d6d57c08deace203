import type { AuditFilters } from "../../contract/audit";
import { searchable } from "../../core/text";
import { literally } from "../database/like";

const DAY_MS = 86_400_000;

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

export function conditionsOf(filters: Partial<AuditFilters>): Conditions {
  const { type, label, from, to, q } = filters;
  return new Conditions()
    .add("event.stream = ?", filters.run_id)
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
    .add("event.at <= to_timestamp(?::float8 / 1000)", to && Date.parse(to) + (to.includes("T") ? 0 : DAY_MS - 1))
    .add(
      `concat(event.type, ' ', event.data->'step_id', event.data->'step_ids') ILIKE ? OR EXISTS (
         SELECT FROM audit_blob AS searched
         WHERE searched.stream = event.stream AND searched.hash = event.data->>'content_hash'
           AND searched.content ILIKE ?)`,
      q && `%${literally(searchable(q))}%`,
    );
}
