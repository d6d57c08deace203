import { memo, type ReactNode } from "react";
import type { Call } from "@/lib/core/escalation/escalation";
import { count } from "@/lib/core/text";
import { Badge } from "../ui/badge";
import { EFFECT } from "../ui/looks";
import { Arguments } from "../values/call";
import { CutLine, Text } from "../values/text";
import { Value } from "../values/value";
import { groupsOf, ownArguments, sharedArguments } from "./alike";

export interface GoalCall {
  goal: string;
  call: Call;
}

/** Every argument of every call. What they share is said once, so that what sets one apart stands out. */
export const CallList = memo(
  function CallList({ calls }: { calls: GoalCall[] }): ReactNode {
    return groupsOf(calls, ({ call }) => [call.tool, call.effect]).map((group, index) => (
      <OneTool key={index} calls={group} />
    ));
  },
  // Up to a thousand rows would be drawn again with each letter typed beside them.
  (before, after) =>
    before.calls.length === after.calls.length && before.calls.every(({ call }, at) => call === after.calls[at]?.call),
);

function OneTool({ calls }: { calls: [GoalCall, ...GoalCall[]] }): ReactNode {
  const [{ call: first }] = calls;
  const shared = sharedArguments(calls.map(({ call }) => call.args));
  const rows = calls.map(({ goal, call }) => ({ goal, own: Object.entries(ownArguments(call.args, shared)) }));
  const differ = rows.some(({ own }) => own.length > 0);
  return (
    <div role="group" aria-label="The calls" tabIndex={0} className="card @container overflow-hidden">
      <div className="flex items-center gap-2 border-b bg-canvas px-3 py-1.5">
        <code className="min-w-0 text-xs font-semibold wrap-anywhere">
          <Text>{first.tool}</Text>
        </code>
        <span className="mr-auto shrink-0 text-xs text-muted">{count(calls.length, "call")}</span>
        <Badge look={EFFECT[first.effect]} />
      </div>
      {(!differ || Object.keys(shared).length > 0) && (
        <>
          {calls.length > 1 && <p className="px-3 pt-1.5 text-xs font-medium text-muted">The same in every call</p>}
          <Arguments args={shared} />
        </>
      )}
      {differ && (
        <ol aria-label="Each call" className="divide-y not-nth-2:border-t">
          {rows.map(({ goal, own }, index) => (
            <li key={index} className="grid gap-x-3 px-3 py-1 @lg:grid-cols-[minmax(0,2fr)_minmax(0,3fr)]">
              <CutLine className="text-muted">{goal}</CutLine>
              <span className="flex min-w-0 flex-wrap gap-x-4">
                {own.map(([name, value]) => (
                  <span key={name} className="min-w-0">
                    <code className="mr-1 text-xs text-muted">
                      <Text>{name}</Text>
                    </code>{" "}
                    <Value value={value} />
                  </span>
                ))}
              </span>
            </li>
          ))}
        </ol>
      )}
    </div>
  );
}
