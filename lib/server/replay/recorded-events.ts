import type { AuditEvent } from "../../core/audit/event";
import { Refusal } from "../../core/refusal";
import type { RunEvent } from "../../core/run/events";
import { evolveInPlace } from "../../core/run/evolve";
import type { Run } from "../../core/run/state";
import { readStream } from "../audit/read-events";
import type { Context } from "../http/route";

export interface Replayed {
  stored: AuditEvent;
  event: RunEvent;
}

/** Brings a working copy of a run forward to the event `seq`, and yields each event once it has taken effect. */
export async function* replayOnto(
  { database, signal }: Pick<Context, "database" | "signal">,
  working: Run,
  seq: number,
): AsyncGenerator<Replayed> {
  const { id, seq: reached } = working.head;
  for await (const { content, ...stored } of readStream(database, id, { from_seq: reached + 1, to_seq: seq })) {
    signal.throwIfAborted();
    if (stored.seq !== working.head.seq + 1) break;
    const { content_hash, ...data } = stored.data;
    if (content_hash !== undefined && content === undefined) throw incomplete(`The content of event ${stored.seq}`);
    const event = { type: stored.type, at: stored.at, actor: stored.actor, data, content } as RunEvent;
    evolveInPlace(working, event);
    yield { stored, event };
  }
  if (working.head.seq < seq) throw incomplete(`Event ${working.head.seq + 1}`);
}

function incomplete(what: string): Refusal {
  const message = `${what} is missing from the run's record, which can be replayed only up to the event before it.`;
  return new Refusal("conflict", "record_incomplete", message);
}
