import { Bot, Braces, Cog, User } from "lucide-react";
import Link from "next/link";
import { useState, type ReactNode } from "react";
import type { AuditEvent } from "@/lib/core/audit/event";
import { clip } from "@/lib/core/text";
import { withParams } from "../api/request";
import { RunLink } from "../run/run-link";
import { Badge } from "../ui/badge";
import { RISK } from "../ui/looks";
import { Time } from "../ui/time";
import { Line, Text } from "../values/text";
import type { Entry } from "./entry";
import { EventEvidence, RawEvent } from "./event-detail";
import { deedOf, wordsOf } from "./sentences";

const ACTOR_ICON = { user: User, agent: Bot, system: Cog };

/** In a story, the run is known and the evidence is shown. In the list, a row links to its story. */
export function EventRow({ entry, inStory }: { entry: Entry; inStory?: boolean }): ReactNode {
  const { event, goal } = entry;
  const [raw, setRaw] = useState(false);
  const Icon = ACTOR_ICON[event.actor.type];
  const words = wordsOf(entry);
  const story = storyOf(event);
  return (
    <li data-row tabIndex={-1} className="flex gap-3 border-b px-4 py-2.5 -outline-offset-2">
      <span className="grid size-6 shrink-0 place-items-center rounded-full bg-subtle text-muted">
        <Icon className="size-3.5" />
      </span>
      <div className="min-w-0 flex-1 space-y-1 pt-0.5">
        <div className="flex flex-wrap items-start justify-between gap-x-4">
          <p className="min-w-0 flex-1 basis-72">
            <span className="font-medium">
              <Line>{event.actor.name}</Line>
            </span>
            {event.actor.type === "user" && <span className="text-muted"> ({event.actor.role})</span>}{" "}
            <Text>{deedOf(event)}</Text>
          </p>
          <span className="flex items-center gap-3 text-xs text-muted">
            {event.data.risk === "high" && <Badge look={RISK.high} />}
            <Time at={event.at} format={inStory ? "full" : "clock"} />
          </span>
        </div>
        {words && (
          <p className="border-l-2 pl-2.5">
            <Text>{inStory ? words : clip(words, 400)}</Text>
          </p>
        )}
        {inStory && <EventEvidence entry={entry} />}
        <div className="flex flex-wrap items-center gap-x-4 text-xs">
          {!inStory && goal !== undefined && <RunLink id={event.stream} goal={goal} />}
          {!inStory && story && (
            <Link className="link py-1" prefetch={false} href={story}>
              Whole story
            </Link>
          )}
          <button
            type="button"
            aria-expanded={raw}
            onClick={() => setRaw(!raw)}
            className="flex min-h-6 items-center gap-1 rounded text-muted hover:text-ink"
          >
            <Braces className="size-3" /> Raw event
          </button>
        </div>
        {raw && <RawEvent entry={entry} />}
      </div>
    </li>
  );
}

function storyOf({ data: { patch_id, escalation_id } }: AuditEvent): string | undefined {
  if (typeof patch_id === "string") return withParams("/history", { patch_id });
  return typeof escalation_id === "string" ? withParams("/history", { escalation_id }) : undefined;
}
