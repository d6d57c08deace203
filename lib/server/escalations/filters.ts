import { z } from "zod";
import type { escalationsQuery } from "../../contract/escalations";
import type { Actor } from "../../core/actor";
import { searchable } from "../../core/text";
import { literally } from "../database/like";
import { decodeCursor } from "../http/cursor";
import { cursorTime } from "../runs/newest-first";
import { urgencyRank } from "../runs/store/tables";

export type EscalationFilters = Partial<Omit<z.infer<typeof escalationsQuery>, "limit" | "cursor" | "order">>;

export const UNRESOLVED: EscalationFilters["status"] = ["open", "claimed"];

/** The SQL condition on the table `escalation`. Its values are added to `params`. */
export function escalationsWhere(filters: EscalationFilters, actor: Actor, params: unknown[]): string {
  const conditions = ["true"];
  const add = (value: unknown, condition: (param: string) => string): void => {
    if (value !== undefined) conditions.push(condition(`$${params.push(value)}`));
  };
  const { status, reason, queue, run_id, tool, fingerprint, needs_reviewer, overdue, claimed_by, q } = filters;
  for (const [column, values] of Object.entries({ status, reason, queue })) {
    add(values, (param) => `${column} = ANY(${param}::text[])`);
  }
  for (const [column, value] of Object.entries({ run_id, tool, fingerprint, needs_reviewer, overdue })) {
    add(value, (param) => `${column} = ${param}`);
  }
  add(filters.urgency?.map(urgencyRank), (param) => `urgency_rank = ANY(${param}::int[])`);
  add(filters.snoozed, (param) => `coalesce(snoozed_until > now(), false) = ${param}::boolean`);
  if (claimed_by === "nobody") conditions.push("claimed_by IS NULL");
  else add(claimed_by === "me" ? actor.id : claimed_by, (param) => `claimed_by = ${param}`);
  add(q && `%${literally(searchable(q))}%`, (param) => `search ILIKE ${param}`);
  return conditions.join(" AND ");
}

/** The urgency's rank, the time and the id that a page of the queue starts after. */
export function afterInQueue(cursor: string | undefined): [number, Date, string] {
  return cursor === undefined
    ? [-1, new Date(0), ""]
    : decodeCursor(cursor, z.tuple([z.int32(), cursorTime, z.string()]));
}
