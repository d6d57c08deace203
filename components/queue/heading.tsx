import { Bot, Clock } from "lucide-react";
import type { ReactNode } from "react";
import type { EscalationView } from "@/lib/contract/escalations";
import { Badge } from "../ui/badge";
import { REASON, URGENCY } from "../ui/looks";
import { Time } from "../ui/time";
import { CutLine, Text } from "../values/text";
import { escalationTitle } from "./items";
import { RoutingFacts } from "./routing";

interface HeadingProps {
  escalation: EscalationView;
  /** What it belongs to. */
  over: ReactNode;
  /** They stand beside the title where there is room, and otherwise under the facts. */
  actions: ReactNode;
  /** More facts, after those of the escalation. */
  children: ReactNode;
}

export function Heading({ escalation, over, actions, children }: HeadingProps): ReactNode {
  const urgency = URGENCY[escalation.urgency];
  const { resolution, snoozed_until } = escalation;
  return (
    <div className="@container">
      <div className="grid grid-cols-[minmax(0,1fr)_auto] items-start gap-y-1.5">
        <div className="col-span-2 min-w-0 @3xl:col-span-1 @3xl:pr-3">
          {over}
          <h2 className="text-lg font-semibold tracking-tight">
            <Text>{escalationTitle(escalation)}</Text>
          </h2>
        </div>
        <div className="col-span-2 flex flex-wrap items-center gap-x-2.5 gap-y-1 text-xs text-muted">
          <Badge look={{ ...urgency, label: `${urgency.label} urgency` }} />
          <span className="font-medium text-ink">{REASON[escalation.reason]}</span>
          <span className="flex max-w-48 min-w-0 items-center gap-1">
            <Bot className="size-3.5" />
            <CutLine>{escalation.agent_name}</CutLine>
          </span>
          {!resolution && <RoutingFacts routing={escalation} />}
          {!resolution && snoozed_until && (
            <span className="flex items-center gap-1">
              <Clock className="size-3.5" /> Snoozed until <Time at={snoozed_until} />
            </span>
          )}
          {children}
        </div>
        {actions}
      </div>
    </div>
  );
}
