import type { z } from "zod";
import type { AuditPage, auditQuery } from "../../contract/audit";
import { SYSTEM_STREAM, type AuditEvent } from "../../core/audit/event";
import { parseJson, stringifyJson } from "../../core/json";
import { searchable } from "../../core/text";
import { listEvents } from "../audit/list-events";
import { readBlob } from "../audit/read-events";
import type { Queryable } from "../database/database";
import { toolOf } from "./mask-answer";
import { readSecrets } from "./run-secrets";

type Query = z.infer<typeof auditQuery>;

const LOOK_AHEAD = 50;

/** A page of the history. `q` matches only what people may read, so that a secret cannot be guessed letter by letter. */
export async function searchHistory(db: Queryable, query: Query): Promise<AuditPage> {
  if (query.q === undefined) return listEvents(db, query);
  const found: AuditPage = { data: [], next_cursor: null, ...(query.content && { contents: {}, goals: {} }) };
  let cursor = query.cursor;
  // Asking for no more than is lacking leaves the cursor of a full page at an event that it shows.
  do {
    const page = await openMatches(db, { ...query, cursor, limit: query.limit - found.data.length });
    for (const event of page.data) addEvent(found, page, event);
    cursor = page.next_cursor ?? undefined;
  } while (cursor !== undefined && found.data.length < query.limit);

  // Whether there is a next page must not tell of a hidden match either.
  for (let ahead = cursor; ahead !== undefined;) {
    const page = await openMatches(db, { ...query, cursor: ahead, limit: ahead === cursor ? 1 : LOOK_AHEAD });
    if (page.data.length > 0) return { ...found, next_cursor: cursor ?? null };
    ahead = page.next_cursor ?? undefined;
  }
  return found;
}

/** A page, less the events in which only a secret matched. */
async function openMatches(db: Queryable, query: Query): Promise<AuditPage> {
  const page = await listEvents(db, { ...query, content: true });
  const secretsOf = await readSecrets(
    db,
    page.data.map(({ stream }) => stream),
  );
  const sought = searchable(query.q ?? "").toLowerCase();

  async function matchesOpenly(event: AuditEvent): Promise<boolean> {
    const { content_hash: hash, step_id = "", step_ids = "" } = event.data;
    if (typeof hash !== "string" || event.stream === SYSTEM_STREAM) return true;
    const content = page.contents?.[hash] ?? parseJson((await readBlob(db, event.stream, hash))?.content ?? "null");
    const masked = stringifyJson(secretsOf(event.stream).mask(content, toolOf(event)));
    // Where nothing was masked, the database's own match stands.
    if (masked === stringifyJson(content)) return true;
    return `${event.type} ${stringifyJson([step_id, step_ids])} ${masked}`.toLowerCase().includes(sought);
  }
  const data: AuditEvent[] = [];
  for (const event of page.data) if (await matchesOpenly(event)) data.push(event);
  return { ...page, data };
}

function addEvent(found: AuditPage, from: AuditPage, event: AuditEvent): void {
  found.data.push(event);
  const hash = event.data.content_hash as string;
  const [content, goal] = [from.contents?.[hash], from.goals?.[event.stream]];
  if (found.contents && content !== undefined) found.contents[hash] = content;
  if (found.goals && goal !== undefined) found.goals[event.stream] = goal;
}
