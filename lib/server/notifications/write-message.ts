import { urgencySchema, type Escalation, type Urgency } from "../../core/escalation/escalation";
import { parseJson } from "../../core/json";
import { incidentMessage, patchMessage, type Message } from "../../core/notification/message";
import type { Trigger } from "../../core/notification/notice";
import type { Patch } from "../../core/patch/patch";
import type { Brief } from "../../core/run/state";
import type { Tx } from "../database/database";
import type { Delivery } from "../database/generated/client";
import { readRunSecrets } from "../privacy/run-secrets";
import { NOTICES } from "./notices";

interface Lead {
  run_id: string;
  item_id: string;
  trigger: Trigger;
  urgency: Urgency;
}

/** The message as things stand now, or null if every item that it speaks for has been decided. */
export async function writeMessage(tx: Tx, delivery: Delivery, origin: string): Promise<Message | null> {
  const lead = delivery.trigger === "expired" ? expiredLead(delivery) : await waitingLead(tx, delivery);
  if (!lead) return null;
  const isPatch = delivery.kind === "patch";
  const [row] = await tx.query<{ state: string; brief: string }>(
    `SELECT state, brief FROM ${isPatch ? "patch" : "escalation"} AS item JOIN run ON run.id = run_id
     WHERE run_id = $1 AND item.id = $2`,
    [lead.run_id, lead.item_id],
  );
  if (!row) return null;
  const { goal, agent } = parseJson<Brief>(row.brief);
  const secrets = await readRunSecrets(tx, lead.run_id);
  const noLongerOverdue = delivery.trigger === "overdue" && lead.trigger !== "overdue";
  const occasion = {
    trigger: noLongerOverdue ? "opened" : (delivery.trigger as Trigger),
    count: lead.trigger === "expired" ? delivery.count : await countWaiting(tx, delivery),
    run: { id: lead.run_id, goal: secrets.mask(goal), agent: agent.name },
    origin,
  };
  return isPatch
    ? patchMessage(secrets.mask(parseJson<Patch>(row.state)), lead.urgency, occasion)
    : incidentMessage(secrets.mask(parseJson<Escalation>(row.state)), occasion);
}

function expiredLead({ runId, itemId, urgency }: Delivery): Lead {
  return { run_id: runId, item_id: itemId, trigger: "expired", urgency: urgency as Urgency };
}

async function waitingLead(tx: Tx, { id, subject }: Delivery): Promise<Lead | undefined> {
  const [lead] = await tx.query<Lead>(
    `SELECT run_id, item_id, trigger, urgency FROM ${NOTICES} WHERE subject = $1 AND $2 = ANY (delivery_ids) AND waits
     ORDER BY trigger = 'overdue' DESC, array_position($3::text[], urgency) DESC, at, item_id LIMIT 1`,
    [subject, id, urgencySchema.options],
  );
  return lead;
}

/** An incident counts whole, in every queue, as its link shows it. */
async function countWaiting(tx: Tx, { kind, subject }: Delivery): Promise<number> {
  const [row] = await tx.query<{ count: number }>(
    kind === "patch"
      ? `SELECT count(DISTINCT item_id)::int AS count FROM ${NOTICES} WHERE subject = $1 AND waits`
      : `SELECT count(*)::int AS count FROM escalation WHERE fingerprint = split_part($1, ':', 2) AND resolved_at IS NULL`,
    [subject],
  );
  return row?.count ?? 0;
}
