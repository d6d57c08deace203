import { randomUUID } from "node:crypto";
import { noticesOf, waitsForSomeoneElse, type Notice } from "../../core/notification/notice";
import type { RunEvent } from "../../core/run/events";
import { get } from "../../core/run/lookup";
import type { Run } from "../../core/run/state";
import { currentPolicy } from "../access/policy";
import type { SqlTx } from "../database/database";
import type { Services } from "../services";
import { ANNOUNCE, type AnnounceJob } from "./queues";

/**
 * Notes what the events call for, given the run after them. This only adds rows of the run's own, so no run waits for
 * another. A job then folds the notices of one incident into messages.
 */
export async function queueMessages(
  tx: SqlTx,
  { jobs, settings }: Services,
  run: Run,
  events: RunEvent[],
): Promise<void> {
  const notices = await withoutOwnPatches(tx, run, noticesOf(run, events));
  if (notices.length === 0) return;
  const column = (key: keyof Notice): unknown[] => notices.map((notice) => notice[key]);
  const firsts = await tx.query<AnnounceJob>(
    `WITH added AS (
       INSERT INTO notice (id, subject, run_id, item_id, kind, trigger, queue, urgency, at)
       SELECT new.id, new.kind || ':' || coalesce(fingerprint, item_id), $1, item_id, new.kind, trigger, new.queue,
              urgency, $2::timestamptz
       FROM unnest($3::text[], $4::text[], $5::text[], $6::text[], $7::text[], $8::text[], $9::text[])
         AS new (id, item_id, escalation_id, kind, trigger, queue, urgency)
       LEFT JOIN escalation ON escalation.run_id = $1 AND escalation.id = escalation_id
       WHERE EXISTS (SELECT FROM channel WHERE enabled AND (queues = '{}' OR new.queue = ANY (queues)))
       RETURNING id, subject
     )
     SELECT min(id) AS id FROM added GROUP BY subject`,
    [
      run.head.id,
      events.at(-1)?.at,
      notices.map(() => randomUUID()),
      ...(["itemId", "escalationId", "kind", "trigger", "queue", "urgency"] as const).map(column),
    ],
  );
  for (const job of firsts) await jobs.send(tx, ANNOUNCE, job, settings.messages.delayS);
}

async function withoutOwnPatches(tx: SqlTx, run: Run, notices: Notice[]): Promise<Notice[]> {
  const isProposal = ({ kind, trigger }: Notice): boolean => kind === "patch" && trigger === "opened";
  if (!notices.some(isProposal)) return notices;
  const { two_person_rule } = await currentPolicy(tx);
  return notices.filter(
    (it) => !isProposal(it) || waitsForSomeoneElse(get(run, "patches", it.itemId), two_person_rule),
  );
}
