import type { ReactNode } from "react";
import type { EscalationView } from "@/lib/contract/escalations";
import type { PatchView } from "@/lib/contract/patches";
import type { Action } from "@/lib/core/escalation/escalation";
import { useLive } from "../api/queries";
import { EscalationActions } from "../queue/escalation-actions";
import { useLoneDecision } from "../queue/use-decision";

const ON_OUTPUT: Action[] = ["accept", "retry", "provide_output", "skip"];

/** The queue's actions on a held output, for the run page. The keys there belong to the step's own actions. */
export function HeldActions({ id, onPatch }: { id: string; onPatch: (patch: PatchView) => void }): ReactNode {
  const escalation = useLive<EscalationView>(`/escalations/${id}`).data;
  return escalation && <Actions escalation={escalation} onPatch={onPatch} />;
}

function Actions({
  escalation,
  onPatch,
}: {
  escalation: EscalationView;
  onPatch: (patch: PatchView) => void;
}): ReactNode {
  const allowed_actions = escalation.allowed_actions.filter((action) => ON_OUTPUT.includes(action));
  const decision = useLoneDecision({ ...escalation, allowed_actions }, { onProposed: onPatch });
  return (
    <>
      <EscalationActions decision={decision} keys={false} />
      {decision.dialog}
    </>
  );
}
