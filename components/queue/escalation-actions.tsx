import { Lock } from "lucide-react";
import Link from "next/link";
import { useState, type ReactNode } from "react";
import type { EscalationView, ResolveAnswer } from "@/lib/contract/escalations";
import type { PatchView } from "@/lib/contract/patches";
import { mayReview } from "@/lib/core/actor";
import type { Action } from "@/lib/core/escalation/escalation";
import { useMe } from "../api/me";
import { useAction } from "../api/queries";
import { post, withParams } from "../api/request";
import { Button } from "../ui/button";
import { ErrorNotice } from "../ui/notice";
import { toast } from "../ui/toast";
import { useArmed } from "../ui/use-armed";
import { useKeys } from "../ui/use-keys";
import { ActionDialog } from "./action-dialog";
import { ACTIONS, needsDialog, OUTCOME } from "./actions";

interface EscalationActionsProps {
  escalation: EscalationView;
  /** False while a patch has the keys. */
  keys: boolean;
  onDecided: () => void;
  /** The action became a patch that waits for a reviewer. */
  onProposed: (patch: PatchView) => void;
}

export function EscalationActions({ escalation, keys, onDecided, onProposed }: EscalationActionsProps): ReactNode {
  const { actor } = useMe();
  const [dialog, setDialog] = useState<Action | null>(null);
  const armed = useArmed(`${escalation.id} ${escalation.digest} ${keys}`);
  const resolve = useAction(
    (body: { action: Action; digest: string }) => post<ResolveAnswer>(`/escalations/${escalation.id}/resolve`, body),
    ({ patch }, { action }) => {
      setDialog(null);
      if (patch?.status === "proposed") return onProposed(patch);
      toast(OUTCOME[action]);
      onDecided();
    },
  );

  const barred = escalation.needs_reviewer && !mayReview(actor) && escalation.allowed_actions.includes("approve");
  const offered = (Object.keys(ACTIONS) as Action[]).filter(
    (action) => escalation.allowed_actions.includes(action) && !(barred && action === "approve"),
  );

  function start(action: Action): void {
    if (!armed || resolve.isPending) return;
    resolve.reset();
    if (needsDialog(action, escalation)) setDialog(action);
    else resolve.mutate({ action, digest: escalation.digest });
  }
  useKeys(
    keys
      ? Object.fromEntries(
          offered.map((action) => [ACTIONS[action].key, (event: KeyboardEvent) => event.repeat || start(action)]),
        )
      : {},
  );

  return (
    <div className="space-y-2.5">
      {dialog === null && <ErrorNotice error={resolve.error} />}
      {barred && (
        <p className="flex gap-2">
          <Lock className="mt-0.5 text-warn" />
          <span>
            <strong className="font-medium">Waiting for a reviewer.</strong> This call is high risk, so an operator
            cannot approve it. It is in the{" "}
            <Link className="link" href={withParams("/review", { escalation: escalation.id })}>
              review queue
            </Link>
            .
          </span>
        </p>
      )}
      <div className="flex flex-wrap gap-2">
        {offered.map((action) => (
          <Button
            key={action}
            variant={
              action === "abort" ? "ghost" : keys && ["approve", "answer"].includes(action) ? "primary" : "plain"
            }
            className={action === "abort" ? "md:ml-auto" : undefined}
            icon={ACTIONS[action].icon}
            title={ACTIONS[action].meaning}
            shortcut={keys ? ACTIONS[action].key : undefined}
            busy={resolve.isPending && resolve.variables.action === action}
            aria-disabled={!armed || resolve.isPending}
            onClick={() => start(action)}
          >
            {ACTIONS[action].label}
          </Button>
        ))}
      </div>
      {dialog && (
        <ActionDialog
          action={dialog}
          escalation={escalation}
          request={resolve}
          onSubmit={resolve.mutate}
          onClose={() => setDialog(null)}
        />
      )}
    </div>
  );
}
