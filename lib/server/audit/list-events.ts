import { z } from "zod";
import type { AuditPage, auditQuery, BlobView } from "../../contract/audit";
import type { AuditEvent } from "../../core/audit/event";
import { parseJson, type Json } from "../../core/json";
import { Refusal } from "../../core/refusal";
import type { Queryable } from "../database/database";
import { decodeCursor, toPage } from "../http/cursor";
import { selectEvents, toEvent, type EventRow } from "./event-rows";
import { conditionsOf } from "./filters";
import { readBlob } from "./read-events";

export async function listEvents(db: Queryable, query: z.infer<typeof auditQuery>): Promise<AuditPage> {
  const { limit, cursor, order, content } = query;
  // Within one stream the two orders agree, and the primary key serves this one.
  const key = query.run_id === undefined ? "position" : "seq";
  const [after] = cursor ? decodeCursor(cursor, z.tuple([z.int()])) : [];
  const conditions = await conditionsOf(db, query);
  const { sql, params } = conditions.add(`event.${key} ${order === "asc" ? ">" : "<"} ?::bigint`, after);
  const rows = await db.query<EventRow>(
    `${selectEvents(content)} WHERE ${sql} ORDER BY event.${key} ${order} LIMIT ${limit + 1}`,
    params,
  );
  const page = toPage(rows, limit, (row) => [row[key]], toEvent);
  return content ? { ...page, contents: contentsOf(page.data, rows), goals: await goalsOf(db, page.data) } : page;
}

export async function showBlob(db: Queryable, stream: string, hash: string): Promise<BlobView> {
  const blob = await readBlob(db, stream, hash);
  if (!blob)
    throw new Refusal("not_found", "unknown_blob", `The stream ${stream} has no content with the hash ${hash}.`);
  return { hash, content: parseJson(blob.content) };
}

function contentsOf(events: AuditEvent[], rows: EventRow[]): Record<string, Json> {
  const entries = events.flatMap(({ data }, index) => {
    const text = rows[index]?.small_content;
    return text ? [[data.content_hash as string, parseJson(text)] as const] : [];
  });
  return Object.fromEntries(entries);
}

async function goalsOf(db: Queryable, events: AuditEvent[]): Promise<Record<string, string>> {
  const ids = [...new Set(events.map((event) => event.stream))];
  const runs = await db.prisma.run.findMany({ where: { id: { in: ids } }, select: { id: true, brief: true } });
  return Object.fromEntries(runs.map(({ id, brief }) => [id, parseJson<{ goal: string }>(brief).goal]));
}
