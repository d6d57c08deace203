import { OctagonPause, Play } from "lucide-react";
import type { ReactNode } from "react";
import type { Page } from "@/lib/contract/common";
import { mayDecide } from "@/lib/core/actor";
import type { Stop } from "@/lib/core/policy/stop";
import { useMe } from "../api/me";
import { useLive } from "../api/queries";
import { Button } from "../ui/button";
import { Ago, Time } from "../ui/time";
import { Line, Text } from "../values/text";

/** Those in force, with the one that holds every run first. */
export function useStops(): Stop[] {
  const stops = useLive<Page<Stop>>("/stops", { active: true, limit: 1000 }).data?.data ?? [];
  return stops.toSorted((a, b) => Number(b.tool === null) - Number(a.tool === null));
}

export function StopBanner({ onLift }: { onLift: (stop: Stop) => void }): ReactNode {
  const stops = useStops();
  const decides = mayDecide(useMe().actor);
  return (
    <div aria-live="polite" className="shrink-0">
      {stops.length > 0 && (
        <ul
          aria-label="Stops"
          tabIndex={0}
          className="max-h-[22dvh] divide-y divide-bad/20 overflow-y-auto border-b border-bad/30 bg-bad-soft -outline-offset-2"
        >
          {stops.map((stop) => (
            <li key={stop.id} className="flex items-start gap-2.5 py-1.5 pr-2 pl-4">
              <OctagonPause className="mt-2 text-bad" />
              <div className="flex min-w-0 flex-1 flex-wrap items-baseline gap-x-2 py-1.5">
                <strong className="min-w-0 font-semibold wrap-anywhere text-bad">
                  <Held tool={stop.tool} />
                </strong>
                <p className="min-w-0">
                  <Text>{stop.reason}</Text>
                </p>
                <p className="min-w-0 text-xs text-muted">
                  By {stop.placed_by.name}, <Ago at={stop.placed_at} />
                  <span className="max-md:hidden">
                    {" "}
                    (<Time at={stop.placed_at} />)
                  </span>
                </p>
              </div>
              {decides && (
                <Button icon={Play} onClick={() => onLift(stop)}>
                  Lift
                </Button>
              )}
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}

function Held({ tool }: Pick<Stop, "tool">): ReactNode {
  if (tool === null) return "Every run is stopped.";
  return (
    <>
      Calls of{" "}
      <code className="text-xs">
        <Line>{tool}</Line>
      </code>{" "}
      are stopped.
    </>
  );
}
