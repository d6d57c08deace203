import clsx from "clsx";
import type { ReactNode } from "react";
import { Link } from "../ui/link";
import { historyOf } from "./history-filters";
import { useAudits } from "./use-audits";

/** The ways to read one run's record. */
export function RecordLinks({ runId, current }: { runId: string; current?: string }): ReactNode {
  const links = {
    Run: `/runs/${encodeURIComponent(runId)}`,
    Events: historyOf({ run_id: runId, kind: "all" }),
    Replay: `/runs/${encodeURIComponent(runId)}/replay`,
    ...(useAudits() && { Evidence: `/runs/${encodeURIComponent(runId)}/evidence` }),
  };
  return (
    <nav aria-label="The run's record" className="flex rounded-lg bg-subtle p-0.5">
      {Object.entries(links).map(([label, href]) => (
        <Link
          key={label}
          href={href}
          prefetch={false}
          aria-current={label === current ? "page" : undefined}
          className={clsx(
            "grid h-7 place-items-center rounded-md px-2 font-medium sm:px-2.5 pointer-coarse:h-9",
            label === current ? "bg-surface shadow-xs" : "text-muted hover:text-ink",
          )}
        >
          {label}
        </Link>
      ))}
    </nav>
  );
}
