import clsx from "clsx";
import { AlarmClock, Inbox, Timer } from "lucide-react";
import type { ReactNode } from "react";
import { DEFAULT_QUEUE, type Deadline, type Routing } from "@/lib/core/policy/routing";
import { Badge } from "../ui/badge";
import { Countdown } from "../ui/time";

const OVERDUE = { label: "Overdue", tone: "bad", icon: AlarmClock } as const;

function consequenceOf({ action, queue }: Deadline): string {
  const words = {
    raise: "Urgency rises",
    reroute: `Moves to ${queue}`,
    reject: "Is rejected",
    abort: "The run is aborted",
  };
  return words[action];
}

/** The deadline in a row. */
export function DueMark({ routing: { deadline, overdue } }: { routing: Routing }): ReactNode {
  if (overdue) return <span className="shrink-0 font-medium text-bad">Overdue</span>;
  if (!deadline) return null;
  return (
    <span className="flex shrink-0 items-center gap-0.5">
      <Timer role="img" aria-label="Due" className="size-3" />
      <Countdown at={deadline.at} />
    </span>
  );
}

/** Where an item waits, and what happens if nobody decides it in time. */
export function RoutingFacts({ routing: { queue, deadline, overdue } }: { routing: Routing }): ReactNode {
  const final = deadline?.action === "reject" || deadline?.action === "abort";
  return (
    <>
      {queue !== DEFAULT_QUEUE && (
        <span className="flex items-center gap-1">
          <Inbox role="img" aria-label="Queue" className="size-3.5" /> {queue}
        </span>
      )}
      {overdue && <Badge look={OVERDUE} />}
      {deadline && (
        <span className={clsx("flex items-center gap-1", final && "font-medium text-bad")}>
          <Timer role="img" aria-label="Deadline" className="size-3.5" />
          <span>
            {consequenceOf(deadline)} <Countdown at={deadline.at} />
          </span>
        </span>
      )}
    </>
  );
}
