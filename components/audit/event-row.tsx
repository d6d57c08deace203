import clsx from "clsx";
import { BookOpen, Bot, Braces, Cog, History, User } from "lucide-react";
import { useState, type ReactNode } from "react";
import { SYSTEM_STREAM, type AuditEvent } from "@/lib/core/audit/event";
import { withParams } from "../api/request";
import { RunLink } from "../run/run-link";
import { Badge } from "../ui/badge";
import { Link } from "../ui/link";
import { RISK } from "../ui/looks";
import { Time } from "../ui/time";
import type { Entry } from "./entry";
import { EventEvidence, RawEvent } from "./event-detail";
import { Sentence, Words } from "./sentence";

const ACTOR_ICON = { user: User, agent: Bot, system: Cog };
const ACTION = "flex min-h-6 shrink-0 items-center gap-1 rounded hover:underline";

interface EventRowProps {
  entry: Entry;
  /** Only the `list` spans runs. A story and a replay show the evidence too, and neither links to itself. */
  view: "list" | "run" | "story" | "replay";
}

export function EventRow({ entry, view }: EventRowProps): ReactNode {
  const { event, goal } = entry;
  const [raw, setRaw] = useState(false);
  const Icon = ACTOR_ICON[event.actor.type];
  const whole = view === "story" || view === "replay";
  const story = view !== "story" && storyOf(event);
  return (
    <li
      data-row
      tabIndex={-1}
      className={clsx(
        "relative flex gap-3 px-4 py-2.5 -outline-offset-2",
        view === "story"
          ? "not-last:before:absolute not-last:before:top-9.5 not-last:before:-bottom-1.5 not-last:before:left-7 not-last:before:w-px not-last:before:bg-line"
          : "border-b",
      )}
    >
      <span
        className={clsx(
          "grid size-6 shrink-0 place-items-center rounded-full",
          event.actor.type === "user" ? "bg-accent-soft text-accent" : "bg-subtle text-muted",
        )}
      >
        <Icon className="size-3.5" />
      </span>
      <div className="@container min-w-0 flex-1 space-y-1 pt-0.5">
        <div className="flex flex-wrap items-start justify-between gap-x-4">
          <p className="min-w-0 flex-1 basis-72">
            <Sentence entry={entry} />
          </p>
          <span className="flex h-5 items-center gap-3 text-xs text-muted">
            {event.data.risk === "high" && <Badge look={RISK.high} />}
            <Time at={event.at} format={whole ? "full" : "clock"} />
          </span>
        </div>
        <Words entry={entry} length={whole ? undefined : 400} />
        {whole && <EventEvidence entry={entry} />}
        <div className="flex flex-wrap items-center gap-x-4 text-xs">
          {view === "list" && goal !== undefined && (
            <div className="max-w-full min-w-0 @xl:max-w-1/2">
              <RunLink id={event.stream} goal={goal} />
            </div>
          )}
          {story && (
            <Link className={clsx(ACTION, "text-accent")} prefetch={false} href={story}>
              <BookOpen className="size-3" /> Whole story
            </Link>
          )}
          {view !== "replay" && event.stream !== SYSTEM_STREAM && (
            <Link
              className={clsx(ACTION, "text-muted")}
              prefetch={false}
              href={withParams(`/runs/${event.stream}/replay`, { seq: event.seq })}
            >
              <History className="size-3" /> Replay here
            </Link>
          )}
          <button type="button" aria-expanded={raw} onClick={() => setRaw(!raw)} className={clsx(ACTION, "text-muted")}>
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
