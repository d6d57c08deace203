import { useState, type ReactNode } from "react";
import type { EscalationView, ResolveAnswer } from "@/lib/contract/escalations";
import type { Precedent } from "@/lib/contract/incidents";
import type { PatchView } from "@/lib/contract/patches";
import type { Action } from "@/lib/core/escalation/escalation";
import { useMe } from "../api/me";
import { useAction } from "../api/queries";
import { post } from "../api/request";
import { toast } from "../ui/toast";
import { useArmed } from "../ui/use-armed";
import { ActionDialog, type Choice, type Intent } from "./action-dialog";
import { ACTIONS, approvalBar, needsDialog, outcomeOf } from "./actions";

/** The actions on one escalation or on many, for the buttons, the keys and the precedents that start them. */
export interface Decision {
  lead: EscalationView;
  /** How many it would decide, if it is made in bulk. */
  size: number | undefined;
  offered: Action[];
  /** Why approving is not offered, although the escalation allows it. */
  bar: string | null;
  armed: boolean;
  pending: Action | undefined;
  /** Null while the dialog shows it. */
  error: Error | null;
  start: (action: Action, precedent?: Precedent) => void;
  /** Its owner draws it even once the item is resolved, so that losing a race does not lose what was typed. */
  dialog: ReactNode;
}

interface DecisionOptions<Answer> {
  lead: EscalationView;
  /** With these, it is made in bulk. */
  members?: EscalationView[];
  /** How many members are still being fetched, so that the labels do not change when they come. */
  expected?: number;
  /** The backtrack that `approve` applies, once it is on screen. */
  proposal?: PatchView;
  /** Names what is on screen. When it changes, no decision is taken for a moment. */
  showing: string;
  send: (choice: Choice, seen: Intent) => Promise<Answer>;
  onDone: (answer: Answer, seen: Intent) => void;
}

export function useDecision<Answer>(options: DecisionOptions<Answer>): Decision {
  const { lead, members, expected, proposal, showing, send, onDone } = options;
  const { actor } = useMe();
  const [intent, setIntent] = useState<Intent | null>(null);
  const quiet = useArmed(showing);
  const request = useAction(
    ({ choice, seen }: { choice: Choice; seen: Intent }) => send(choice, seen),
    (answer, { seen }) => {
      setIntent(null);
      onDone(answer, seen);
    },
  );

  const all = members?.length ? members : [lead];
  const approvable = all.filter(({ allowed_actions }) => allowed_actions.includes("approve"));
  const bars = approvable.map((each) => approvalBar(each, actor));
  // A backtrack is approved only with its diff in view.
  const unseen = proposal === undefined && approvable.some(({ reason }) => reason === "DEAD_END");
  const offered = (Object.keys(ACTIONS) as Action[]).filter((action) =>
    action === "approve" ? bars.includes(null) && !unseen : all.some((each) => each.allowed_actions.includes(action)),
  );
  const armed = quiet && !request.isPending && members?.length !== 0;

  function start(action: Action, precedent?: Precedent): void {
    if (!armed || !offered.includes(action)) return;
    request.reset();
    // What is confirmed is what was on screen at this moment.
    const seen = { action, lead, members, proposal, precedent };
    if (members || needsDialog(action, lead)) setIntent(seen);
    else request.mutate({ choice: { action }, seen });
  }

  return {
    lead,
    size: expected ?? members?.length,
    offered,
    bar: bars.includes(null) ? null : (bars[0] ?? null),
    armed,
    pending: request.isPending ? request.variables.choice.action : undefined,
    error: intent ? null : request.error,
    start,
    dialog: intent && (
      <ActionDialog
        intent={intent}
        request={request}
        onSubmit={(choice, onSent) => void request.mutateAsync({ choice, seen: intent }).then(onSent, () => {})}
        onClose={() => setIntent(null)}
      />
    ),
  };
}

interface LoneOptions {
  proposal?: PatchView;
  /** The open patch that has the keys. */
  patchId?: string;
  onDecided?: () => void;
  /** The action became a patch that waits for a reviewer. */
  onProposed: (patch: PatchView) => void;
}

export function useLoneDecision(lead: EscalationView, options: LoneOptions): Decision {
  const { proposal, patchId, onDecided, onProposed } = options;
  return useDecision({
    lead,
    proposal,
    showing: `${lead.id} ${lead.digest} ${patchId} ${proposal?.id}`,
    send: (choice, { lead: { id, digest } }) =>
      post<ResolveAnswer>(`/escalations/${id}/resolve`, { ...choice, digest }),
    onDone({ patch }, { action }) {
      if (patch?.status === "proposed") return onProposed(patch);
      toast(outcomeOf(action, lead));
      onDecided?.();
    },
  });
}
