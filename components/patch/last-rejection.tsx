import type { ReactNode } from "react";
import type { Page } from "@/lib/contract/common";
import type { PatchSummary } from "@/lib/contract/patches";
import { useLive } from "../api/queries";
import { Link } from "../ui/link";
import { Line } from "../values/text";
import { Decision, patchTitle } from "./patch-body";

/** Shows the note of whoever turned the run's latest patch down, where its author will come looking. */
export function LastRejection({ runId }: { runId: string }): ReactNode {
  const patch = useLive<Page<PatchSummary>>("/patches", { run_id: runId, limit: 1 }).data?.data[0];
  if (patch?.status !== "rejected" || patch.authors.every((author) => author.id === patch.decision?.by.id)) return null;
  return (
    <Decision patch={patch}>
      <Link className="link block w-fit" href={`/patches/${patch.id}`}>
        <Line>{patchTitle(patch)}</Line>
      </Link>
    </Decision>
  );
}
