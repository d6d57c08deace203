import type { Json } from "../core/json";
import { findTraces, joinMessages, type TracePart } from "../core/trace/find-traces";
import { objectOf } from "../core/trace/values";
import type { Damage, RecordItem } from "./read-records";

export type Located = TracePart & { line: number };

const MOST_LEADING_EVENTS = 100;

/** What each record holds. The messages of a top-level list are joined; those on lines of their own are not yet. */
export async function* findInRecords(records: AsyncIterable<RecordItem>): AsyncGenerator<Located | Damage> {
  let listed: Located[] = [];
  // A log of messages has other events between them, such as token counts. Anywhere else, they are damage.
  let events: Damage[] = [];
  let amongMessages = false;

  for await (const record of records) {
    if (record.kind === "damaged") {
      yield record;
    } else if (record.kind === "list_edge") {
      const line = listed[0]?.line ?? 0;
      yield* joinMessages(listed).map((part) => ({ ...part, line }));
      listed = [];
      amongMessages = false;
    } else {
      const { line, value, inList } = record;
      const parts = findTraces(value);
      if (parts.length > 0) {
        amongMessages = parts.every(({ kind }) => kind === "message");
        if (!amongMessages) yield* events;
        events = [];
      } else if (!isEmptyBatch(value)) {
        const damage: Damage = { kind: "damaged", line, message: "The record holds no messages or spans" };
        if (typeof objectOf(value).type !== "string") yield damage;
        else if (!amongMessages && events.push(damage) > MOST_LEADING_EVENTS) yield* events.splice(0);
      }
      for (const part of parts) {
        const fault = faultOf(part);
        if (fault) yield { kind: "damaged", line, message: `A message ${fault}` };
        else if (inList && part.kind === "message") listed.push({ ...part, line });
        else yield { ...part, line };
      }
    }
  }
  yield* events;
}

function faultOf(part: TracePart): string | undefined {
  return part.kind === "span" ? undefined : part.turns.find(({ fault }) => fault)?.fault;
}

function isEmptyBatch(value: Json): boolean {
  const { resourceSpans } = objectOf(value);
  return Array.isArray(resourceSpans) && resourceSpans.length === 0;
}
