import type { AuditPage } from "@/lib/contract/audit";
import type { AuditEvent } from "@/lib/core/audit/event";
import type { Json } from "@/lib/core/json";
import type { RunEventShapes, RunEventType } from "@/lib/core/run/events";

/** An event with what its page says about it. */
export interface Entry {
  event: AuditEvent;
  /** Undefined if it has none, or one too large to come with the page. */
  content: Json | undefined;
  goal?: string;
}

export function entriesOf(pages: AuditPage[]): Entry[] {
  return pages.flatMap(({ data, contents, goals }) =>
    data.map((event) => ({ event, content: contents?.[String(event.data.content_hash)], goal: goals?.[event.stream] })),
  );
}

export type DataOf<Type extends RunEventType> = RunEventShapes[Type]["data"];
export type ContentOf<Type extends RunEventType> = RunEventShapes[Type] extends { content?: infer Content }
  ? Content
  : never;
