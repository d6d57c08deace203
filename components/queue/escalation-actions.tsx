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
import { ACTIONS, lookOf, needsDialog, outcomeOf } from "./actions";

interface EscalationActionsProps {
  escalation: EscalationView;
  /** False while a patch has the keys. */
  keys: boolean;
  /** The backtrack that `approve` applies, once it is on screen. */
  proposal?: PatchView;
  onDecided?: () => void;
  /** The action became a patch that waits for a reviewer. */
  onProposed: (patch: PatchView) => void;
  /** More buttons, which stand before the one that aborts. */
  children?: ReactNode;
}

export function EscalationActions(props: EscalationActionsProps): ReactNode {
  const { escalation, keys, proposal, onDecided, onProposed, children } = props;
  const { actor } = useMe();
  const [dialog, setDialog] = useState<Action | null>(null);
  const armed = useArmed(`${escalation.id} ${escalation.digest} ${keys} ${proposal?.id}`);
  const resolve = useAction(
    (body: { action: Action; digest: string }) => post<ResolveAnswer>(`/escalations/${escalation.id}/resolve`, body),
    ({ patch }, { action }) => {
      setDialog(null);
      if (patch?.status === "proposed") return onProposed(patch);
      toast(outcomeOf(action, escalation));
      onDecided?.();
    },
  );

  const barred = escalation.needs_reviewer && !mayReview(actor) && escalation.allowed_actions.includes("approve");
  const isDeadEnd = escalation.reason === "DEAD_END";
  const mayApprove = !barred && (!isDeadEnd || proposal !== undefined);
  const offered = (Object.keys(ACTIONS) as Action[]).filter(
    (action) => escalation.allowed_actions.includes(action) && (mayApprove || action !== "approve"),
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

  const leading = offered.find((action) => action === "approve" || action === "answer");
  function buttonFor(action: Action): ReactNode {
    const { label, icon, meaning, key } = lookOf(action, escalation);
    return (
      <Button
        key={action}
        variant={action === "abort" ? "ghost" : keys && action === leading ? "primary" : "plain"}
        className={action === "abort" ? "md:ml-auto md:px-1.5" : undefined}
        icon={icon}
        title={meaning}
        shortcut={keys ? key : undefined}
        busy={resolve.isPending && resolve.variables.action === action}
        aria-disabled={!armed || resolve.isPending}
        onClick={() => start(action)}
      >
        {label}
      </Button>
    );
  }

  return (
    <div className="space-y-2.5">
      {dialog === null && <ErrorNotice error={resolve.error} />}
      {barred && (
        <p className="flex gap-2">
          <Lock className="mt-0.5 text-warn" />
          <span>
            <strong className="font-medium">Waiting for a reviewer.</strong> This {isDeadEnd ? "backtrack" : "call"} is
            high risk, so an operator cannot approve it. It is in the{" "}
            <Link className="link" href={withParams("/review", { escalation: escalation.id })}>
              review queue
            </Link>
            .
          </span>
        </p>
      )}
      <div className="flex flex-wrap gap-1.5">
        {offered.filter((action) => action !== "abort").map(buttonFor)}
        {children}
        {offered.includes("abort") && buttonFor("abort")}
      </div>
      {dialog && (
        <ActionDialog
          action={dialog}
          escalation={escalation}
          proposal={proposal}
          request={resolve}
          onSubmit={resolve.mutate}
          onClose={() => setDialog(null)}
        />
      )}
    </div>
  );
}
