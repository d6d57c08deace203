import { MOST_IN_BULK, type BulkItem } from "../../contract/incidents";
import type { Escalation } from "../../core/escalation/escalation";
import { Refusal } from "../../core/refusal";
import { get, notFound } from "../../core/run/lookup";
import type { Run } from "../../core/run/state";
import type { Queryable } from "../database/database";

/** The items that the person named, or else the incident's as they are now. */
export async function membersOf(
  db: Queryable,
  fingerprint: string,
  named: BulkItem[] | null | undefined,
): Promise<{ items: BulkItem[]; remaining: number }> {
  if (named) return { items: named, remaining: 0 };
  const items = await db.query<{ id: string; total: number }>(
    `SELECT id, (count(*) OVER ())::int AS total FROM escalation WHERE fingerprint = $1 AND status <> 'resolved'
     ORDER BY urgency_rank, created_at, id LIMIT ${MOST_IN_BULK}`,
    [fingerprint],
  );
  if (!items[0]) throw notFound("open incident", fingerprint);
  return { items, remaining: items[0].total - items.length };
}

export function memberOf(run: Run, fingerprint: string, id: string): Escalation {
  const escalation = get(run, "escalations", id);
  if (escalation.fingerprint === fingerprint) return escalation;
  throw new Refusal("invalid", "not_in_incident", "This escalation has another cause");
}
