import { z } from "zod";
import type { Page } from "../../contract/common";
import type {
  GrantedApproval,
  inForceQuery,
  standingApprovalBody,
  StandingApprovalView,
} from "../../contract/controls";
import { MOST_IN_BULK } from "../../contract/incidents";
import { parseJson, stringifyJson } from "../../core/json";
import { conditionFaults } from "../../core/policy/rule-faults";
import type { StandingApproval } from "../../core/policy/standing-approval";
import { invalid, Refusal } from "../../core/refusal";
import { firstOfType } from "../../core/run/events";
import { notFound } from "../../core/run/lookup";
import { lockSystemStream, recordSystemEvent } from "../audit/system-events";
import type { Queryable, Tx } from "../database/database";
import { decodeCursor, toPage } from "../http/cursor";
import type { Context } from "../http/route";
import { randomId } from "../random-id";
import { IN_FORCE } from "../runs/controls";
import { LockedRun } from "../runs/locked-run";
import { cursorTime } from "../runs/newest-first";

const ACTIVE = `(${IN_FORCE} AND NOT EXISTS (SELECT FROM run WHERE run.id = run_id AND status IN ('succeeded', 'aborted')))`;

/** Uses are counted from the record, since a counter would make the runs that use it wait for each other. */
const VIEW = `
  SELECT id, created_at, state, ${ACTIVE} AS active,
    (SELECT count(*)::int FROM audit_event WHERE type = 'step.preapproved' AND at >= created_at
       AND at <= coalesce(ends_at + interval '1 minute', 'infinity')
       AND data->>'standing_approval_id' = standing_approval.id) AS uses
  FROM standing_approval`;

interface Row {
  id: string;
  created_at: Date;
  state: string;
  active: boolean;
  uses: number;
}

/** Gives a standing approval, and releases the waiting calls that it covers. */
export function grantStandingApproval(
  context: Context,
  body: z.infer<typeof standingApprovalBody>,
): Promise<GrantedApproval> {
  const { actor, changes } = context;
  if (actor.type !== "user") throw new Refusal("forbidden", "forbidden", "Only a person can give a standing approval.");
  const { tool, condition = null, agent = null, run_id = null, until = null, note = null } = body;
  return context.commit(async (tx) => {
    await lockSystemStream(tx);
    await refuseFaults(tx, body);
    const id = randomId("sap");
    const granted = { granted_by: actor, granted_at: new Date().toISOString(), revoked_by: null, revoked_at: null };
    const approval: StandingApproval = { id, tool, condition, agent, run_id, until, note, ...granted };
    await tx.prisma.standingApproval.create({
      data: {
        id,
        grantedBy: actor.id,
        runId: run_id,
        createdAt: granted.granted_at,
        endsAt: until,
        state: stringifyJson(approval),
      },
    });
    const event = { data: about(approval), content: { condition, agent, note } };
    await recordSystemEvent(tx, { actor, type: "standing_approval.granted", ...event });
    tx.afterCommit(() => changes.announce(null));
    return { ...approval, active: true, uses: 0, released: await releaseCovered(tx, context, approval) };
  });
}

/** A call that it covered and that has not started yet asks for approval again. */
export function revokeStandingApproval(context: Context, id: string): Promise<StandingApprovalView> {
  const { actor, changes } = context;
  return context.commit(async (tx) => {
    await lockSystemStream(tx);
    const [row] = await tx.query<Row>(`${VIEW} WHERE id = $1`, [id]);
    if (!row) throw notFound("standing approval", id);
    const before = parseJson<StandingApproval>(row.state);
    if (before.revoked_at !== null) return viewOf(row);
    const approval = { ...before, revoked_by: actor, revoked_at: new Date().toISOString() };
    await tx.query("UPDATE standing_approval SET ends_at = least(ends_at, now()), state = $2 WHERE id = $1", [
      id,
      stringifyJson(approval),
    ]);
    await recordSystemEvent(tx, { actor, type: "standing_approval.revoked", data: about(approval) });
    tx.afterCommit(() => changes.announce(null));
    return { ...approval, active: false, uses: row.uses };
  });
}

/** Newest first. */
export async function listStandingApprovals(
  { database }: Context,
  { active, limit, cursor }: z.infer<typeof inForceQuery>,
): Promise<Page<StandingApprovalView>> {
  const after = cursor === undefined ? [null, null] : decodeCursor(cursor, z.tuple([cursorTime, z.string()]));
  const rows = await database.query<Row>(
    `${VIEW} WHERE coalesce(${ACTIVE} = $1::boolean, true) AND coalesce((created_at, id) < ($2::timestamptz, $3), true)
     ORDER BY created_at DESC, id DESC LIMIT $4::int`,
    [active ?? null, ...after, limit + 1],
  );
  return toPage(rows, limit, (row) => [row.created_at, row.id], viewOf);
}

async function refuseFaults({ prisma }: Queryable, body: z.infer<typeof standingApprovalBody>): Promise<void> {
  const { condition, run_id: id, agent: name } = body;
  const faults = conditionFaults(condition, "/condition");
  if (id && (await prisma.run.count({ where: { id, status: { notIn: ["succeeded", "aborted"] } } })) === 0) {
    faults.push({ code: "unknown_run", path: "/run_id", message: `There is no run "${id}" that is still going` });
  }
  if (name && (await prisma.agent.count({ where: { name } })) === 0) {
    faults.push({ code: "unknown_agent", path: "/agent", message: `There is no agent "${name}"` });
  }
  if (faults.length > 0) throw invalid("invalid_standing_approval", faults);
}

async function releaseCovered(tx: Tx, context: Context, { tool, run_id }: StandingApproval): Promise<string[]> {
  const waiting = await tx.prisma.escalation.findMany({
    where: { status: { in: ["open", "claimed"] }, reason: "APPROVAL_REQUIRED", tool, runId: run_id ?? undefined },
    select: { runId: true, id: true },
    orderBy: { createdAt: "asc" },
    take: MOST_IN_BULK,
  });
  const released: string[] = [];
  for (const { runId, id } of waiting) {
    const locked = await LockedRun.open(tx, context, runId, { escalations: [id] });
    const events = await locked.execute({ type: "release_if_covered", escalationId: id });
    if (firstOfType(events, "escalation.resolved")) released.push(id);
  }
  return released;
}

function about({ id, tool, run_id, until }: StandingApproval): Record<string, string | null> {
  return { standing_approval_id: id, tool, run_id, until };
}

function viewOf({ state, active, uses }: Row): StandingApprovalView {
  return { ...parseJson<StandingApproval>(state), active, uses };
}
