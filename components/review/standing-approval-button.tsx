import { Stamp } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { EscalationView } from "@/lib/contract/escalations";
import { mayReview } from "@/lib/core/actor";
import { useMe } from "../api/me";
import { Button } from "../ui/button";
import { useKeys } from "../ui/use-keys";
import { StandingApprovalDialog } from "./standing-approval-dialog";

/** Draws nothing unless a call waits for approval, and this person could give a standing one that covers it. */
export function StandingApprovalButton({ escalation }: { escalation: EscalationView }): ReactNode {
  const { actor } = useMe();
  // The dialog keeps the call that it opened on.
  const [seen, setSeen] = useState<EscalationView | null>(null);
  const { reason, call, resolution, gate } = escalation;
  const waits = reason === "APPROVAL_REQUIRED" && call !== null && resolution === null;
  const offered = waits && mayReview(actor) && (gate?.people?.includes(actor.name) ?? true);
  const open = (): void => setSeen(escalation);
  useKeys({ A: offered && { label: "Give a standing approval", group: "Decide", run: open } });
  return (
    <>
      {offered && (
        <Button icon={Stamp} shortcut="A" title="Approve calls like this one in advance" onClick={open}>
          Standing approval
        </Button>
      )}
      {seen?.call && <StandingApprovalDialog escalation={seen} call={seen.call} onClose={() => setSeen(null)} />}
    </>
  );
}
