import type { ReactNode } from "react";
import type { Attempt } from "@/lib/core/run/attempt";
import { LookIcon } from "../ui/badge";
import { STEP_STATUS } from "../ui/looks";
import { Batched } from "../ui/section";
import { duration, Time } from "../ui/time";
import { Line, Text } from "../values/text";

const LOOK = { ...STEP_STATUS, lapsed: { ...STEP_STATUS.held, label: "Went silent" } };

export function Attempts({ attempts }: { attempts: Omit<Attempt, "args">[] }): ReactNode {
  return (
    <ol aria-label="Attempts" className="card divide-y">
      <Batched items={attempts}>
        {({ id, number, status, tool, error, effects, interrupted, started_at, ended_at }) => (
          <li key={id} className="flex gap-2 px-3 py-1.5">
            <LookIcon look={LOOK[status]} className="mt-0.5" />
            <span className="text-muted tabular-nums">{number}</span>
            <div className="flex min-w-0 flex-1 flex-wrap items-baseline justify-between gap-x-3">
              <div className="min-w-0">
                <Text>{error?.message ?? LOOK[status].label}</Text>
                {effects.map((effect, index) => (
                  <p key={index} className="text-xs text-warn">
                    Effect: <Text>{effect}</Text>
                  </p>
                ))}
              </div>
              <p className="min-w-0 text-xs text-muted">
                <Line>
                  {[
                    tool,
                    error?.code ?? error?.kind.replace("_", " "),
                    interrupted && "interrupted",
                    ended_at && duration(Date.parse(ended_at) - Date.parse(started_at)),
                  ]
                    .filter(Boolean)
                    .join(" · ")}
                </Line>{" "}
                · <Time at={started_at} format="clock" />
              </p>
            </div>
          </li>
        )}
      </Batched>
    </ol>
  );
}
