import type { z } from "zod";
import type { Page } from "../../contract/common";
import type { inForceQuery, stopBody } from "../../contract/controls";
import { parseJson, stringifyJson } from "../../core/json";
import type { Stop } from "../../core/policy/stop";
import { Refusal } from "../../core/refusal";
import { notFound } from "../../core/run/lookup";
import { lockSystemStream, recordSystemEvent } from "../audit/system-events";
import { toPage } from "../http/cursor";
import type { Context } from "../http/route";
import { randomId } from "../random-id";
import { olderThan } from "../runs/newest-first";

/** Holds every call, or every call of one tool. Attempts that are under way are left to finish. */
export function placeStop(context: Context, { tool = null, reason }: z.infer<typeof stopBody>): Promise<Stop> {
  const { actor, changes } = context;
  return context.commit(async (tx) => {
    await lockSystemStream(tx);
    const standing = await tx.prisma.stop.findFirst({ where: { tool, liftedAt: null } });
    if (standing) {
      const { placed_by, placed_at } = parseJson<Stop>(standing.state);
      const message = `${placed_by.name} has already stopped ${tool ?? "every run"}, at ${placed_at}`;
      throw new Refusal("conflict", "already_stopped", message);
    }
    const id = randomId("stp");
    const placed_at = new Date().toISOString();
    const stop: Stop = { id, tool, reason, placed_by: actor, placed_at, lifted_by: null, lifted_at: null };
    await tx.prisma.stop.create({ data: { id, tool, createdAt: placed_at, state: stringifyJson(stop) } });
    await recordSystemEvent(tx, { actor, type: "stop.placed", data: { stop_id: id, tool }, content: { reason } });
    tx.afterCommit(() => changes.announce(null));
    return stop;
  });
}

export function liftStop(context: Context, id: string): Promise<Stop> {
  const { actor, changes } = context;
  return context.commit(async (tx) => {
    await lockSystemStream(tx);
    const row = await tx.prisma.stop.findFirst({ where: { id } });
    if (!row) throw notFound("stop", id);
    if (row.liftedAt) return parseJson<Stop>(row.state);
    const stop: Stop = { ...parseJson<Stop>(row.state), lifted_by: actor, lifted_at: new Date().toISOString() };
    await tx.prisma.stop.update({ where: { id }, data: { liftedAt: stop.lifted_at, state: stringifyJson(stop) } });
    await recordSystemEvent(tx, { actor, type: "stop.lifted", data: { stop_id: id, tool: stop.tool } });
    tx.afterCommit(() => changes.announce(null));
    return stop;
  });
}

/** Newest first. */
export async function listStops(
  { database }: Context,
  { active, limit, cursor }: z.infer<typeof inForceQuery>,
): Promise<Page<Stop>> {
  const rows = await database.prisma.stop.findMany({
    where: { ...(active !== undefined && { liftedAt: active ? null : { not: null } }), ...olderThan(cursor) },
    orderBy: [{ createdAt: "desc" }, { id: "desc" }],
    take: limit + 1,
  });
  return toPage(
    rows,
    limit,
    (row) => [row.createdAt, row.id],
    (row) => parseJson<Stop>(row.state),
  );
}
