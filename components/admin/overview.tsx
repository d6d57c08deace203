"use client";

import { ChevronRight, CircleDashed, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Page } from "@/lib/contract/common";
import type { ChannelView } from "@/lib/contract/notifications";
import { BUILT_IN_MODES } from "@/lib/core/check/built-in-modes";
import type { Policy } from "@/lib/core/policy";
import { count } from "@/lib/core/text";
import { useMe } from "../api/me";
import { useLive } from "../api/queries";
import { Badge } from "../ui/badge";
import { Link } from "../ui/link";
import { Loading } from "../ui/loading";
import type { Look } from "../ui/tone";
import { Line } from "../values/text";
import { Group, Sheet, Tile } from "./group";
import { SECTIONS } from "./sections";

const MOST = { limit: 1000 };
const toDo = (label: string): Look => ({ label, tone: "accent", icon: CircleDashed });
const warning = (label: string): Look => ({ label, tone: "warn", icon: TriangleAlert });

export function Overview(): ReactNode {
  const { model } = useMe();
  const queries = [
    useLive<Page<unknown>>("/users", MOST),
    useLive<Page<unknown>>("/agents", MOST),
    useLive<Page<ChannelView>>("/channels", MOST),
    useLive<Policy>("/policy"),
  ] as const;
  const [{ data: users }, { data: agents }, { data: channels }, { data: policy }] = queries;
  const error = queries.find((query) => query.error)?.error ?? null;
  const refetch = (): unknown => queries.map((query) => query.refetch());
  const on = channels?.data.filter(({ enabled }) => enabled).length ?? 0;
  const dead = channels?.data.reduce((sum, channel) => sum + channel.dead, 0) ?? 0;
  return (
    <Sheet label="Overview">
      <Group
        title="Overview"
        about="Who may act, what needs a person, and how they hear of it. Each change goes on the record."
      >
        {users && agents && channels && policy ? (
          <ul className="card divide-y overflow-hidden">
            <Row to="people" flag={users.data.length < 2 && toDo("Add a reviewer")}>
              {users.data.length === 1 ? "1 person" : `${users.data.length}${users.next_cursor ? "+" : ""} people`}
            </Row>
            <Row to="agents" flag={agents.data.length === 0 && toDo("Connect an agent")}>
              {(agents.next_cursor ? "Over " : "") + count(agents.data.length, "agent")}
            </Row>
            <Row to="approvals" flag={!policy.two_person_rule && warning("Two-person rule off")}>
              {`${count(policy.approval_rules.length, "approval rule")} and ${count(policy.tool_effects.length, "tool effect")}`}
            </Row>
            <Row to="failureModes">{`${BUILT_IN_MODES.length} built in, and ${policy.checks.added.length} of your own`}</Row>
            <Row to="queues">
              {`${count(policy.queues.filter(({ name }) => name !== "default").length + 1, "queue")}, ${count(policy.routing_rules.length, "routing rule")} and ${count(Object.keys(policy.deadlines).length, "deadline")}`}
            </Row>
            <Row to="privacy">
              {policy.privacy.retention_days === null
                ? "Runs are kept until an admin erases them"
                : `Runs are erased ${count(policy.privacy.retention_days, "day")} after they end`}
            </Row>
            <Row to="versions">
              {policy.version === 0 ? "The policy has not been changed" : `Version ${policy.version} is in force`}
            </Row>
            <Row to="channels" flag={dead > 0 ? warning(`${dead} not delivered`) : on === 0 && toDo("Add a channel")}>
              {on === 0 ? "Nobody is told when something waits" : `Messages go to ${count(on, "channel")}`}
            </Row>
            <Row to="model">{model ?? "None is set. Rules and short commands stand in for it"}</Row>
          </ul>
        ) : (
          <Loading query={{ error, refetch }} />
        )}
      </Group>
    </Sheet>
  );
}

function Row({ to, flag, children }: { to: keyof typeof SECTIONS; flag?: Look | false; children: string }): ReactNode {
  const { href, label, icon } = SECTIONS[to];
  return (
    <li>
      <Link href={href} className="flex items-center gap-3 px-3 py-2.5 -outline-offset-2 hover:bg-canvas">
        <Tile icon={icon} />
        <span className="flex min-w-0 flex-1 flex-wrap items-center justify-between gap-x-3 gap-y-1">
          <span className="min-w-0 wrap-anywhere">
            <span className="block font-medium">{label}</span>
            <span className="text-muted">
              <Line>{children}</Line>
            </span>
          </span>
          {flag && <Badge look={flag} />}
        </span>
        <ChevronRight className="text-muted" />
      </Link>
    </li>
  );
}
