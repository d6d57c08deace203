import { CornerLeftUp } from "lucide-react";
import type { ReactNode } from "react";
import type { Call } from "@/lib/core/escalation/escalation";
import { toPointer, type JsonObject } from "@/lib/core/json";
import { listOf } from "@/lib/core/text";
import { Badge } from "../ui/badge";
import { EFFECT } from "../ui/looks";
import { Batched } from "../ui/section";
import { Line, Text } from "./text";
import { Value } from "./value";

export function CallCard({ call }: { call: Call }): ReactNode {
  return (
    <div className="card overflow-hidden">
      <div className="flex items-center justify-between gap-2 border-b bg-canvas px-3 py-1.5">
        <code className="min-w-0 text-xs font-semibold">
          <Line>{call.tool}</Line>
        </code>
        <Badge look={EFFECT[call.effect]} />
      </div>
      <Arguments args={call.args} sources={call.sources} />
    </div>
  );
}

export function Arguments({ args, sources = [] }: { args: JsonObject; sources?: Call["sources"] }): ReactNode {
  const entries = Object.entries(args);
  if (entries.length === 0) return <p className="px-3 py-1.5 text-muted">No arguments</p>;
  return (
    <ul aria-label="Arguments" className="@container divide-y">
      <Batched items={entries}>
        {([name, value]) => (
          <li key={name} className="grid gap-x-3 px-3 py-1.5 @xs:grid-cols-[minmax(0,min(30%,10rem))_minmax(0,1fr)]">
            <code className="text-xs/5 text-muted">
              <Text>{name}</Text>
            </code>
            <div className="flex min-w-0 flex-wrap items-baseline justify-between gap-x-3">
              <Value value={value} />
              <Sources pointer={toPointer([name])} sources={sources} />
            </div>
          </li>
        )}
      </Batched>
    </ul>
  );
}

function Sources({ pointer, sources }: { pointer: string; sources: Call["sources"] }): ReactNode {
  const names = sources
    .filter(({ at }) => `${at}/`.startsWith(`${pointer}/`) || at === "")
    .map(({ at, step_id, path }) => `${at.slice(pointer.length)} from ${step_id} ${path}`.trim());
  if (names.length === 0) return null;
  return (
    <p className="flex items-baseline gap-1 text-xs text-muted">
      <CornerLeftUp className="size-3 translate-y-0.5 text-accent" />
      <Text>{listOf(names)}</Text>
    </p>
  );
}
