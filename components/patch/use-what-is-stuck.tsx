import type { ReactNode } from "react";
import type { Page } from "@/lib/contract/common";
import type { EscalationView } from "@/lib/contract/escalations";
import type { PatchView } from "@/lib/contract/patches";
import { useLive } from "../api/queries";
import { withParams } from "../api/request";
import { Link } from "../ui/link";
import { REASON } from "../ui/looks";
import { Text } from "../values/text";

const MOST_SHOWN = 3;

/** Why a patch was asked for: the open escalations of the steps that it changes. */
export function useWhatIsStuck(patch: PatchView | undefined): ReactNode {
  const params = { run_id: patch?.run_id, status: "open,claimed" };
  const open = useLive<Page<EscalationView>>(patch && !patch.decision ? "/escalations" : null, params).data?.data ?? [];
  const changed = new Set(patch?.diff?.steps.flatMap(({ step_id, change }) => (change === "affected" ? [] : step_id)));
  const stuck = open.filter(({ id, step_id }) => id === patch?.escalation_id || (step_id && changed.has(step_id)));
  if (patch?.decision || stuck.length === 0) return null;
  return (
    <ul className="space-y-1">
      {stuck.slice(0, MOST_SHOWN).map(({ id, reason, report }) => (
        <li key={id}>
          <Link className="link" prefetch={false} href={withParams("/", { escalation: id })}>
            {REASON[reason]}
          </Link>
          : <Text>{report.blocking_issue}</Text>
        </li>
      ))}
      {stuck.length > MOST_SHOWN && <li className="text-muted">And more, which the run’s page lists.</li>}
    </ul>
  );
}
