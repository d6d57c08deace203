import { z } from "zod";
import type { AuditPage, auditQuery, BlobView } from "../../contract/audit";
import type { AuditEvent } from "../../core/audit/event";
import { parseJson, type Json } from "../../core/json";
import { Refusal } from "../../core/refusal";
import type { Queryable } from "../database/database";
import { decodeCursor, toPage } from "../http/cursor";
import { readRunSecrets } from "../privacy/run-secrets";
import { toEvent, type EventRow } from "./event-rows";
import { findPage, keyOf } from "./find-page";
import { readBlob } from "./read-events";

export async function listEvents(db: Queryable, query: z.infer<typeof auditQuery>): Promise<AuditPage> {
  const { limit, cursor, content } = query;
  const [after] = cursor ? decodeCursor(cursor, z.tuple([z.int()])) : [];
  const rows = await findPage(db, { ...query, after, limit: limit + 1 });
  const page = toPage(rows, limit, (row) => [row[keyOf(query)]], toEvent);
  return content ? { ...page, contents: contentsOf(page.data, rows), goals: await goalsOf(db, page.data) } : page;
}

export async function showBlob(db: Queryable, stream: string, hash: string): Promise<BlobView> {
  const blob = await readBlob(db, stream, hash);
  if (!blob)
    throw new Refusal("not_found", "unknown_blob", `The stream ${stream} has no content with the hash ${hash}.`);
  // A tool's schema can mark its whole output as secret, and only the event says which tool it was.
  const [naming] = await db.query<{ tool: string | null }>(
    "SELECT data->>'tool' AS tool FROM audit_event WHERE stream = $1 AND data @> $2::text::jsonb",
    [stream, JSON.stringify({ content_hash: hash })],
  );
  const content = parseJson(blob.content);
  return { hash, content: naming?.tool ? (await readRunSecrets(db, stream)).mask(content, naming.tool) : content };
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
