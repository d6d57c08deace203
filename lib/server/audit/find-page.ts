import type { z } from "zod";
import type { auditQuery } from "../../contract/audit";
import type { Queryable } from "../database/database";
import { selectEvents, type EventRow } from "./event-rows";
import { addFields, addRanges, Conditions, conditionsOf, patternOf, TEXT_MATCHES } from "./filters";

type Query = Omit<z.infer<typeof auditQuery>, "cursor"> & { after: number | undefined };

/** How many events are tried in order, for each that is wanted. */
const NEAR = 100;
const FEWEST_NEAR = 5000;

/** The OFFSET makes this one lookup for each escalation, where a join would read every event. */
const OF_ESCALATIONS = `event.position = ANY(ARRAY(
  SELECT own.position FROM escalation, LATERAL (
    SELECT position FROM audit_event WHERE stream = run_id AND data @> jsonb_build_object('escalation_id', id) OFFSET 0
  ) AS own WHERE fingerprint = ?))`;

/** Within one stream the two orders agree, and the primary key serves this one. */
export function keyOf({ run_id }: Pick<Query, "run_id">): "position" | "seq" {
  return run_id === undefined ? "position" : "seq";
}

/**
 * Common matches are found soonest by walking the log in order, and rare ones by sorting what the indexes give. The
 * planner cannot know that a tool was common only last year, and would walk the whole log. So a short walk comes first.
 */
export async function findPage(db: Queryable, query: Query): Promise<EventRow[]> {
  if (keyOf(query) === "seq") return inOneStream(db, query);
  const near = await byWalking(db, query);
  return near.length === query.limit ? near : byIndexes(db, query);
}

async function inOneStream(db: Queryable, query: Query): Promise<EventRow[]> {
  const { sql, params } = addCursor(await conditionsOf(db, query), query);
  return db.query(
    `${selectEvents(query.content)} WHERE ${sql} ORDER BY event.seq ${query.order} LIMIT ${query.limit}`,
    params,
  );
}

async function byWalking(db: Queryable, query: Query): Promise<EventRow[]> {
  const { order, limit } = query;
  const ranges = addCursor(addRanges(new Conditions(), query), query);
  const rest = (await addFields(new Conditions(ranges.params), db, query)).add(
    TEXT_MATCHES.join(" OR "),
    patternOf(query),
  );
  const found = `
    SELECT position FROM (
      SELECT * FROM audit_event AS event WHERE ${ranges.sql} ORDER BY position ${order} LIMIT ${Math.max(FEWEST_NEAR, NEAR * limit)}
    ) AS event WHERE ${rest.sql} ORDER BY position ${order} LIMIT ${limit}`;
  return eventsAt(db, query, found, rest.params);
}

async function byIndexes(db: Queryable, query: Query): Promise<EventRow[]> {
  const conditions = await addFields(addRanges(new Conditions(), query), db, { ...query, fingerprint: undefined });
  const { sql, params } = addCursor(conditions.add(OF_ESCALATIONS, query.fingerprint), query);
  // Apart, since with OR between them neither could lead the search.
  const pattern = patternOf(query);
  const places = pattern ? TEXT_MATCHES.map((match) => new Conditions(params).add(match, pattern).sql) : ["true"];
  const all = places.map((place) => `SELECT position FROM audit_event AS event WHERE ${sql} AND ${place}`);
  // Adding 0 keeps the planner from walking.
  const found = `SELECT position FROM (${all.join(" UNION ")}) AS event ORDER BY position + 0 ${query.order} LIMIT ${query.limit}`;
  return eventsAt(db, query, found, params);
}

function eventsAt(db: Queryable, { content, order }: Query, found: string, params: unknown[]): Promise<EventRow[]> {
  return db.query(
    `${selectEvents(content)} WHERE event.position = ANY(ARRAY(${found})) ORDER BY event.position ${order}`,
    params,
  );
}

function addCursor(conditions: Conditions, query: Query): Conditions {
  return conditions.add(`event.${keyOf(query)} ${query.order === "asc" ? ">" : "<"} ?::bigint`, query.after);
}
