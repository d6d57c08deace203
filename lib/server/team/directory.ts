import type { z } from "zod";
import type { Page, pageQuery } from "../../contract/common";
import type { Colleague, QueueView } from "../../contract/team";
import { DEFAULT_QUEUE } from "../../core/policy/routing";
import { currentPolicy } from "../access/policy";
import { listUsers } from "../access/users";
import type { Queryable } from "../database/database";

export async function listColleagues(db: Queryable, query: z.infer<typeof pageQuery>): Promise<Page<Colleague>> {
  const { data, next_cursor } = await listUsers(db, query, { deactivatedAt: null });
  return { data: data.map(({ id, email, role }) => ({ id, name: email, role })), next_cursor };
}

/** Those of the policy, and any that it no longer has but that still hold an item. */
export async function listQueues(db: Queryable): Promise<Page<QueueView>> {
  const { queues } = await currentPolicy(db);
  const counts = await db.query<Omit<QueueView, "description">>(
    `SELECT queue AS name, count(*) FILTER (WHERE NOT is_patch)::int AS escalations, count(*) FILTER (WHERE is_patch)::int AS patches
     FROM (SELECT queue, false AS is_patch FROM escalation WHERE status IN ('open', 'claimed')
           UNION ALL SELECT queue, true FROM patch WHERE status = 'proposed') AS item
     GROUP BY queue ORDER BY queue`,
  );
  const names = new Set([DEFAULT_QUEUE, ...[...queues, ...counts].map(({ name }) => name)]);
  const data = [...names].map((name) => ({
    name,
    description: queues.find((queue) => queue.name === name)?.description ?? null,
    escalations: 0,
    patches: 0,
    ...counts.find((count) => count.name === name),
  }));
  return { data, next_cursor: null };
}
