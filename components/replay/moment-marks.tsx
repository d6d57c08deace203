import clsx from "clsx";
import { memo, type ReactNode } from "react";
import type { Timeline } from "@/lib/contract/replay";

const PLACES = 200;
const TROUBLE = "size-1.75 rotate-45 bg-warn";
const DECISION = "size-2 rounded-full border-2 border-accent bg-canvas";

/** Where the key moments lie along the slider. Those too near to tell apart share a mark. */
export const MomentMarks = memo(function MomentMarks({ timeline }: { timeline: Timeline }): ReactNode {
  const marks = new Map(
    timeline.moments.map(({ seq, type }) => {
      const share = (seq - 1) / Math.max(1, timeline.last_seq - 1);
      const trouble = type === "escalation.opened" || type === "dead_end.met";
      return [`${Math.round(share * PLACES)} ${trouble}`, { share, trouble }];
    }),
  );
  return (
    <div aria-hidden className="relative mx-2 h-2">
      {[...marks].map(([key, { share, trouble }]) => (
        <span
          key={key}
          style={{ left: `${share * 100}%` }}
          className={clsx("absolute top-1/2 -translate-1/2", trouble ? TROUBLE : DECISION)}
        />
      ))}
    </div>
  );
});

export function MomentLegend(): ReactNode {
  return (
    <p aria-hidden className="flex items-center gap-1.5 text-xs text-muted max-sm:hidden">
      <span className={TROUBLE} /> Trouble
      <span className={clsx(DECISION, "ml-2")} /> Decision
    </p>
  );
}
