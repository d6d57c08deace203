import { RotateCcw } from "lucide-react";
import type { ReactNode } from "react";
import type { DeliveryView } from "@/lib/contract/notifications";
import { count } from "@/lib/core/text";
import { Badge } from "../ui/badge";
import { Button } from "../ui/button";
import { Link } from "../ui/link";
import { REASON, URGENCY } from "../ui/looks";
import { Ago, Countdown } from "../ui/time";
import { Line, Text } from "../values/text";
import { CHANNEL_KIND, DELIVERY_STATUS } from "./looks";

const NEWS = {
  opened: "",
  raised: "More urgent: ",
  rerouted: "Moved: ",
  overdue: "Deadline passed: ",
  expired: "Closed by its deadline: ",
};

interface DeliveryRowProps {
  delivery: DeliveryView;
  busy: boolean;
  onRedeliver?: () => void;
}

export function DeliveryRow({ delivery, busy, onRedeliver }: DeliveryRowProps): ReactNode {
  const { channel, kind, item_id, reason, tool, status, attempts, problem, detail, next_attempt_at } = delivery;
  const { icon: Icon, label } = CHANNEL_KIND[channel.kind];
  const isCheckpoint = kind === "checkpoint";
  const subject = isCheckpoint
    ? "A checkpoint of the audit log"
    : NEWS[delivery.trigger] + (reason ? REASON[reason] : "A patch to decide");
  return (
    <li className="grid items-start gap-x-4 gap-y-1.5 px-4 py-3 md:grid-cols-[5.5rem_minmax(0,1fr)_auto]">
      <span className="flex">
        <Badge look={DELIVERY_STATUS[status]} />
      </span>
      <div className="min-w-0 space-y-0.5 wrap-anywhere">
        <Link
          data-row
          href={isCheckpoint ? "/history" : kind === "patch" ? `/patches/${item_id}` : `/?escalation=${item_id}`}
          className="line-clamp-2 w-fit rounded-sm font-medium hover:underline"
        >
          {subject}{" "}
          {tool && (
            <code className="pl-1 text-xs font-normal text-muted">
              <Line>{tool}</Line>
            </code>
          )}
        </Link>
        {problem && <p className={status === "dead" ? "text-bad" : undefined}>{problem}</p>}
        {detail && (
          <p className="font-mono text-xs text-muted">
            <Text>{detail}</Text>
          </p>
        )}
        <p className="text-xs text-muted">
          <Icon role="img" aria-label={label} className="mr-1 inline size-3 align-[-1px]" />
          <Line>{channel.name}</Line>
          {!isCheckpoint && ` · ${URGENCY[delivery.urgency].label} · ${delivery.queue}`}
          {delivery.count > 1 && ` · ${count(delivery.count, "item")}`}
          {attempts > 1 && ` · ${attempts} tries`} · <Ago at={delivery.ended_at ?? delivery.created_at} />
          {next_attempt_at && (
            <>
              {" · Next try "}
              <Countdown at={next_attempt_at} />
            </>
          )}
        </p>
      </div>
      {status === "dead" && onRedeliver && (
        <Button
          icon={RotateCcw}
          busy={busy}
          className="w-fit"
          aria-label={`Redeliver to ${channel.name}: ${subject}`}
          onClick={onRedeliver}
        >
          Redeliver
        </Button>
      )}
    </li>
  );
}
